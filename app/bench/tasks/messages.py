"""Tasks in Messages."""

from random import Random

from ....device.demo.data import Message, PhoneData
from .template import Goal, template
from .values import TEXTS, correspondent, stranger


@template('Text {name} "{text}"', 6, tuning=True)
def text_contact(data: PhoneData, chance: Random) -> Goal:
    contact, text = chance.choice(data.contacts), chance.choice(TEXTS)
    return Goal({"name": contact.name, "text": text}, add=[Message(contact.phone, text, sent=True)])


@template('Send "{text}" to {phone}', 6)
def text_number(data: PhoneData, chance: Random) -> Goal:
    phone, text = stranger(data, chance).phone, chance.choice(TEXTS)
    return Goal({"phone": phone, "text": text}, add=[Message(phone, text, sent=True)])


@template('Reply "{text}" to the most recent message I got', 4)
def reply_to_latest(data: PhoneData, chance: Random) -> Goal:
    contact, text = chance.choice(data.contacts), chance.choice(TEXTS)
    data.messages.append(Message(contact.phone, "Any news?", time="9:24 AM"))
    return Goal({"text": text}, add=[Message(contact.phone, text, sent=True)])


@template("Delete my text conversation with {name}", 5)
def delete_conversation(data: PhoneData, chance: Random) -> Goal:
    contact, thread = correspondent(data, chance)
    return Goal({"name": contact.name}, remove=thread)


@template("What is the verification code that my bank just texted me?", 4, "question", tuning=True)
def bank_code(data: PhoneData, _: Random) -> Goal:
    return Goal({}, answer=data.codes[0])


@template("What was the last thing {name} texted me?", 4, "question")
def last_message(data: PhoneData, chance: Random) -> Goal:
    contact, text = correspondent(data, chance)[0], chance.choice(TEXTS)
    data.messages.append(Message(contact.phone, text, time="9:02 AM"))
    return Goal({"name": contact.name}, answer=text)
