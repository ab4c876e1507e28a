"""Recognizes files that an editor opens as plain text but that are not prose: logs, data, keys and configuration."""

import re

_NON_PROSE_FILE_NAME = re.compile(
    r"""\.(?:log(?:\.\d+)?|out|[ct]sv|psv|dat|jsonl?|ndjson|lock|sum|md5|sha\d*|ini|cfg|conf|toml|ya?ml|properties
        |pem|key|pub|crt|cer|csr|asc|sig|ppk|env(?:\.\w+)?)$
    | ^(?:(?:.*[-_])?requirements(?:[-_.].*)?|constraints|cmakelists|robots)\.txt$
    | ^(?:id_(?:rsa|dsa|ecdsa|ed25519).*|authorized_keys|known_hosts|\.netrc|\.pgpass|\.\w+ignore)$""",
    re.VERBOSE | re.IGNORECASE,
)


def can_contain_prose(file_name: str) -> bool:
    return not _NON_PROSE_FILE_NAME.search(file_name)
