"""How far an archive may expand, and how it is told that it is damaged."""

MIB = 2**20
MAX_RATIO = 100
MEMBER_ALLOWANCE = 128 * MIB
FILE_ALLOWANCE = 512 * MIB
MAX_HEADER_BYTES = MIB
MAX_FAULTS = 1_000

# Work that takes time or memory whatever its size is charged as so many bytes.
RECORD_COST = 4096
CHUNK_COST = 512


def _bomb(allowance: int) -> str:
    return (
        f"expands to more than {allowance // MIB} MiB plus {MAX_RATIO} times its size, "
        "and is refused as a decompression bomb"
    )


MEMBER_BOMB = _bomb(MEMBER_ALLOWANCE)
FILE_BOMB = _bomb(FILE_ALLOWANCE)


class DamageError(Exception):
    """These bytes cannot be read, but later ones may. The message ends "the record ..."."""


class CutOffError(DamageError):
    def __init__(self) -> None:
        super().__init__("is cut off")


class FileLimitError(Exception):
    """No more of this file is to be read. The message ends "the file ..."."""


def is_bomb(packed: int, unpacked: int) -> bool:
    """For one member of a gzip or ZIP file."""
    return unpacked > MEMBER_ALLOWANCE + MAX_RATIO * packed


class Budget:
    """What one file may expand to, through all its layers of compression together."""

    def __init__(self, file_size: int) -> None:
        self._left = FILE_ALLOWANCE + MAX_RATIO * file_size

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise FileLimitError(FILE_BOMB)
