"""Tasks that span two apps. Most carry a value from one to the other."""

from random import Random

from ....device.demo.data import Contact, Message, Note, PhoneData
from .grading import Containing
from .template import Goal, template
from .values import NOTE_BODIES, NOTE_TITLES, TEXTS, correspondent, new_alarm, stranger


@template("Find {other}'s phone number and text it to {name}", 9, "cross-app", tuning=True)
def share_number(data: PhoneData, chance: Random) -> Goal:
    contact, other = chance.sample(data.contacts, 2)
    message = Message(contact.phone, Containing(other.phone), sent=True)
    return Goal({"name": contact.name, "other": other.name}, add=[message])


@template('Copy the email address of {name} into a new note titled "{title}"', 8, "cross-app")
def note_email(data: PhoneData, chance: Random) -> Goal:
    contact, title = chance.choice(data.contacts), chance.choice(NOTE_TITLES)
    return Goal({"name": contact.name, "title": title}, add=[Note(title, Containing(contact.email))])


@template('Text {name} what my note "{title}" says', 9, "cross-app")
def send_note(data: PhoneData, chance: Random) -> Goal:
    contact, note = chance.choice(data.contacts), Note(chance.choice(NOTE_TITLES), chance.choice(NOTE_BODIES))
    data.notes.insert(chance.randrange(len(data.notes)), note)
    message = Message(contact.phone, Containing(note.body), sent=True)
    return Goal({"name": contact.name, "title": note.title}, add=[message])


@template('{name} texted me an address. Save it in a note titled "{title}"', 8, "cross-app", tuning=True)
def note_address(data: PhoneData, chance: Random) -> Goal:
    contact, address = correspondent(data, chance)[0], stranger(data, chance).address
    data.messages.append(Message(contact.phone, f"We're meeting at {address}", time="9:05 AM"))
    title = chance.choice(NOTE_TITLES)
    return Goal({"name": contact.name, "title": title}, add=[Note(title, Containing(address))])


@template("My newest text is from {name}, who isn't in my contacts yet. Save their number", 8, "cross-app")
def save_sender(data: PhoneData, chance: Random) -> Goal:
    person = stranger(data, chance)
    data.messages.append(Message(person.phone, f"Hi, it's {person.first}. Lovely to meet you!", time="9:18 AM"))
    return Goal({"name": person.name}, add=[Contact(person.first, person.last, person.phone)])


@template('Set an alarm for {time}, then text {name} "{text}"', 12, "cross-app")
def alarm_and_text(data: PhoneData, chance: Random) -> Goal:
    alarm, contact, text = new_alarm(chance), chance.choice(data.contacts), chance.choice(TEXTS)
    values: dict[str, object] = {"time": alarm.time, "name": contact.name, "text": text}
    return Goal(values, add=[alarm, Message(contact.phone, text, sent=True)])


@template('Add {name} ({email}, {phone}) from {company} as a favorite contact and text them "{text}"', 15, "cross-app")
def welcome_contact(data: PhoneData, chance: Random) -> Goal:
    person, text = stranger(data, chance), chance.choice(TEXTS)
    person.address, person.favorite = "", True
    values: dict[str, object] = {key: getattr(person, key) for key in ("name", "company", "phone", "email")}
    return Goal(values | {"text": text}, add=[person, Message(person.phone, text, sent=True)])
