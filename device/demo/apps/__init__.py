"""The demo phone's apps. A page is a function from the system and the page's own state to a tree of views."""

from ..system import App
from . import clock, contacts, messages, notes, settings

APPS = [
    App("Contacts", "com.google.android.contacts", ".PeopleActivity", "person", "#1a73e8", contacts.directory),
    App("Messages", messages.PACKAGE, ".ui.ConversationListActivity", "chat", "#18a558", messages.inbox),
    App("Clock", "com.google.android.deskclock", ".DeskClock", "schedule", "#8257e6", clock.tabs),
    App("Notes", "com.android.notes", ".NotesActivity", "sticky_note_2", "#f29d0b", notes.board),
    App("Settings", "com.android.settings", ".Settings", "settings", "#5d6b85", settings.home),
]
