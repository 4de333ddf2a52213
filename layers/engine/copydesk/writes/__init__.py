"""The one write path.

An `Edit` says what is to happen to one document. The `Planner` turns it into a `Plan`, with the document
before and after. The policy decides whether the assistant's plan is saved or becomes a signed `Proposal`.
`commit` has the `Writer` store plans, in as many transactions as they need.
"""
