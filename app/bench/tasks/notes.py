"""Tasks in Notes."""

from random import Random

from ....device.demo.data import Note, PhoneData
from .template import Goal, edit, template
from .values import NOTE_BODIES, NOTE_TITLES


@template('Make a note titled "{title}" that says "{body}"', 5, tuning=True)
def write_note(_: PhoneData, chance: Random) -> Goal:
    note = Note(chance.choice(NOTE_TITLES), chance.choice(NOTE_BODIES))
    return Goal({"title": note.title, "body": note.body}, add=[note])


@template('Rename my "{title}" note to "{new_title}"', 4)
def rename_note(data: PhoneData, chance: Random) -> Goal:
    note, title = chance.choice(data.notes), chance.choice(NOTE_TITLES)
    return edit({"title": note.title, "new_title": title}, note, title=title)


@template('Pin the note "{title}"', 3)
def pin_note(data: PhoneData, chance: Random) -> Goal:
    note = chance.choice(data.notes)
    return edit({"title": note.title}, note, pinned=True)


@template('Get rid of the notes "{title}" and "{other_title}"', 7)
def delete_notes(data: PhoneData, chance: Random) -> Goal:
    one, other = chance.sample(data.notes, 2)
    return Goal({"title": one.title, "other_title": other.title}, remove=[one, other])


@template("I wrote the code for the garage door in my notes. What is it?", 4, "question")
def garage_code(data: PhoneData, chance: Random) -> Goal:
    chance.shuffle(data.notes)
    return Goal({}, answer=data.codes[2])
