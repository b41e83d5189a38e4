"""What passes between stages or is stored, as frozen dataclasses, and the settings.

May import `statement` and `support`.
"""
