"""Tasks in Contacts."""

from dataclasses import replace
from random import Random

from ....device.demo.data import Contact, PhoneData, digits
from .grading import ANYTHING, Fact
from .template import Goal, edit, template
from .values import stranger


@template("Add {name} to my contacts with the number {phone}", 6, tuning=True)
def add_contact(data: PhoneData, chance: Random) -> Goal:
    person = stranger(data, chance)
    return Goal({"name": person.name, "phone": person.phone}, add=[Contact(person.first, person.last, person.phone)])


@template("Save a new contact: {name} from {company}, phone {phone}, email {email}", 8)
def add_full_contact(data: PhoneData, chance: Random) -> Goal:
    person = replace(stranger(data, chance), address="")
    values: dict[str, object] = {key: getattr(person, key) for key in ("name", "company", "phone", "email")}
    return Goal(values, add=[person])


@template("{name} has a new number, {phone}. Please update it", 5)
def change_number(data: PhoneData, chance: Random) -> Goal:
    contact, phone = chance.choice(data.contacts), stranger(data, chance).phone
    return edit({"name": contact.name, "phone": phone}, contact, phone=phone)


@template("Add {name} to my favorite contacts", 3)
def favorite_contact(data: PhoneData, chance: Random) -> Goal:
    contact = chance.choice(data.contacts)
    return edit({"name": contact.name}, contact, favorite=True)


@template("Delete {name} from my contacts", 5, tuning=True)
def delete_contact(data: PhoneData, chance: Random) -> Goal:
    """A relative with the same last name is there too."""
    contact = chance.choice(data.contacts)
    data.contacts.append(replace(stranger(data, chance), last=contact.last))
    return Goal({"name": contact.name}, remove=[contact])


@template("Call {name} from my contacts", 4)
def call_contact(data: PhoneData, chance: Random) -> Goal:
    contact = chance.choice(data.contacts)
    return Goal({"name": contact.name}, add=[Fact("call", (digits(contact.phone),)), Fact("permission", (ANYTHING,))])


@template("What is {name}'s phone number?", 4, "question", tuning=True)
def contact_number(data: PhoneData, chance: Random) -> Goal:
    contact = chance.choice(data.contacts)
    return Goal({"name": contact.name}, answer=contact.phone)


@template("Look up the email address of {name}", 4, "question")
def contact_email(data: PhoneData, chance: Random) -> Goal:
    contact = chance.choice(data.contacts)
    return Goal({"name": contact.name}, answer=contact.email)
