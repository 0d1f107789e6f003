"""Games between bots as lines of text, or as data: a list of them, or one move by move."""

import sys

import click

from p2pcats.bots.arena.story import Story


def step_through(story: Story) -> None:
    """At a terminal, wait for a key after each move."""
    stepping = sys.stdin.isatty() and sys.stdout.isatty()
    if stepping:
        click.echo("Any key shows the next move, and 'a' all the rest.")
    for number, paragraph in enumerate(story.paragraphs()):
        stepping = stepping and (not number or click.getchar() != "a")
        click.echo(paragraph)
