"""What the specification says, written to be obviously right instead of fast.

Nothing here comes from `joey` or `ports`, not even a constant: a fault in code that the judge
shared with the judged would pass.
"""
