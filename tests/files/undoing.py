from copydesk.access import LOCAL_ADMIN
from copydesk.operations.confirm import confirm
from copydesk.operations.undo import propose_undo


def undo_last_change(site):
    [change] = site.store.changes.newest(offset=0, limit=1)
    proposal = propose_undo(site, LOCAL_ADMIN, change.id)
    confirm(site, LOCAL_ADMIN, proposal.pending.token)
