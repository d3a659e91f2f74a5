"""The demo phone's apps. A page is a function from the system and the page's own state to a tree of views."""

from ..system import App
from . import clock, contacts, messages, notes, preferences, settings, wallet

APPS = [
    App("Contacts", contacts.PACKAGE, ".PeopleActivity", "person", "#1a73e8", contacts.directory),
    App("Messages", messages.PACKAGE, ".ui.ConversationListActivity", "chat", "#18a558", messages.inbox),
    App("Clock", clock.PACKAGE, ".DeskClock", "schedule", "#8257e6", clock.tabs),
    App("Notes", notes.PACKAGE, ".NotesActivity", "sticky_note_2", "#f29d0b", notes.board),
    App("Settings", preferences.PACKAGE, ".Settings", "settings", "#5d6b85", settings.home),
    App("Wallet", wallet.PACKAGE, ".WalletActivity", "account_balance_wallet", "#0f9d8f", wallet.tabs),
]
