"""Whether the words around gold leave it standing as the answer to the question.

No list can hold every way to restate a question, or to hedge, deny or shift an answer. So a few small convolutional
networks, fitted on labelled replies, give each word a doubt. They only ever hold a reply back: whether it has gold's
values, rows and units is settled without them.
"""
