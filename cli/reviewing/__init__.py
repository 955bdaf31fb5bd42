"""Commands of the annotators' loop: exchanging sentences, retraining, model versions and backups."""

import click

from .backups import backup, restore
from .models import models_group, retrain
from .sentences import review

COMMANDS: list[click.Command] = [review, retrain, models_group, backup, restore]
