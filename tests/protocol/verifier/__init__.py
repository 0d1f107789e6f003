"""A second verifier, which follows protocol/ page by page and imports nothing from p2pcats.

It is here to show that the specification is complete, and that p2pcats keeps to it. Change it only
to follow the specification, never to agree with p2pcats.
"""
