"""Texts with known topics, and the demo's stories as texts."""

import random

from thesauri import stories

WORDS = {
    "coffee": "coffee roaster espresso plantation barista mug",
    "ship": "ship harbour sailor anchor cargo dock",
    "violin": "violin orchestra concert melody composer symphony",
    "tennis": "tennis racket tournament umpire champion trophy",
}


def on_topics(each=12, topics=tuple(WORDS)):
    """Texts, and the topic of each. All of a topic's texts have its name, and no other's words."""
    chance, texts, classes = random.Random(0), [], []
    for topic in topics:
        for _ in range(each):
            words = chance.choices(WORDS[topic].split()[1:], k=4)
            texts.append(f"The {topic} and the {', the '.join(words)}, and the {topic}.")
            classes.append(topic)
    return texts, classes


def story_field(name):
    return [story[name] for story in stories()]


def groups(labels):
    """A partition as sets of places, whatever its numbers."""
    return {frozenset(at for at, own in enumerate(labels) if own == one) for one in set(labels)}
