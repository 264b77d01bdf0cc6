"""Files mail in the league's mailbox, as a provider or the commissioner would."""

from imapclient import IMAPClient

from tests.operations.dovecot import PASSWORD
from tests.operations.relay import HOST


class MailApp:
    """The commissioner's, on the league's account."""

    def __init__(self, port, user, junk, clock):
        self.port, self.user, self.junk, self.clock = port, user, junk, clock
        self.url = f"imap://{user}:{PASSWORD}@{HOST}:{port}"
        self.imap = IMAPClient(HOST, port, ssl=False)
        self.imap.login(user, PASSWORD)
        if not self.imap.folder_exists(junk):
            self.imap.create_folder(junk)

    def file(self, raw, folder="INBOX", at=None):
        self.imap.append(folder, raw, msg_time=at or self.clock())

    def flags(self, folder):
        self.imap.select_folder(folder, readonly=True)
        found = self.imap.get_flags(self.imap.search())
        return [set(flags) - {rb"\Recent"} for flags in found.values()]
