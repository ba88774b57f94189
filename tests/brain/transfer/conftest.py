import io

import pytest

from brain.transfer.readers import read_rows
from foundation.refusals import Invalid


class Importer:
    def rows(self, content, name=""):
        return list(read_rows(io.BytesIO(content.encode() if isinstance(content, str) else content), name))

    def drafts(self, content, name=""):
        return [row.draft for row in self.rows(content, name) if row.draft]

    def texts(self, content, name=""):
        return [draft.text for draft in self.drafts(content, name)]

    def refusal(self, content, name=""):
        with pytest.raises(Invalid) as refused:
            self.rows(content, name)
        assert refused.value.field == "file"
        return refused.value.cause


@pytest.fixture(scope="session")
def read():
    return Importer()
