"""Trains a ready vocabulary: on filmed takes for realism, and projected ones for variety."""

from pathlib import Path

from sentinel.config.recognition import Recognition
from sentinel.gestures.body.kinds import KINDS
from sentinel.gestures.body.model import NO_PERSON
from sentinel.training.body.course import Options
from sentinel.training.body.learners import train_body
from sentinel.training.body.takes import BodyTake
from sentinel.training.data.bodies import TakeReader
from sentinel.training.progress import with_progress
from sentinel.training.vocabularies.filmed import filmed_take
from sentinel.training.vocabularies.projected import projected_take
from sentinel.training.vocabularies.syllabus import Vocabulary

# People from 5000 on are kept for development and for tests.
_FIRST_FILMED, _FIRST_PROJECTED = 1000, 2000
_FILMED_WEIGHT = 3
"""How many projected takes a filmed one is worth."""


def gather(vocabulary: Vocabulary, work: Path) -> list[BodyTake]:
    reader = TakeReader(Recognition(), work, KINDS[vocabulary.network].needs)
    people = range(_FIRST_FILMED, _FIRST_FILMED + vocabulary.filmed_people)
    lessons = with_progress(list(vocabulary.lessons(people, 0.5)), "Filming")
    filmed = [filmed_take(lesson, reader, work / "clips") for lesson in lessons]
    people = range(_FIRST_PROJECTED, _FIRST_PROJECTED + vocabulary.projected_people)
    lessons = with_progress(list(vocabulary.lessons(people, 1.0)), "Projecting")
    projected = [projected_take(lesson) for lesson in lessons]
    return [
        take
        for take in filmed * _FILMED_WEIGHT + projected
        if take.poses or take.label == NO_PERSON
    ]


def train_vocabulary(vocabulary: Vocabulary, output: Path, work: Path, options: Options) -> None:
    train_body(vocabulary.network, gather(vocabulary, work), output, options)
