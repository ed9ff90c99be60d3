"""GBK, gb18030 and Big5. The characters listed here are those of the standard's indexes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import ClassVar

from urlcore._encodings.multi_byte import MultiByte, pairs, table

# GB 18030-2022 gave these their own code points. Python still reads them as private use.
NO_LONGER_PRIVATE = table(
    "a6d9︐ a6da︒ a6db︑ a6dc︓ a6dd︔ a6de︕ a6df︖ a6ec︗ a6ed︘ a6f3︙ "
    "fe59龴 fe61龵 fe66龶 fe67龷 fe6d龸 fe7e龹 fe90龺 fea0龻"
)
# HKSCS-2008's additions to Big5, and the older codes of characters that have two.
HONG_KONG = table(
    "877a㡵 877b𡵓 877c𣚞 877d𦀡 877e㻬 87a1𥣞 87a2㫵 87a3竼 87a4龗 87a5𤅡 87a6𨤍 87a7𣇪 87a8𠪊 "
    "87a9𣉞 87aa䌊 87ab蒄 87ac龖 87ad鐯 87ae䤰 87af蘓 87b0墖 87b1靊 87b2鈘 87b3秐 87b4稲 87b5晠 "
    "87b6権 87b7袝 87b8瑌 87b9篅 87ba枂 87bb稬 87bc剏 87bd遆 87be㓦 87bf珄 87c0𥶹 87c1瓆 87c2鿇 "
    "87c3垳 87c4䤯 87c5呌 87c6䄱 87c7𣚎 87c8堘 87c9穲 87ca𧭥 87cb讏 87cc䚮 87cd𦺈 87ce䆁 87cf𥶙 "
    "87d0箮 87d1𢒼 87d2鿈 87d3𢓁 87d4𢓉 87d5𢓌 87d6鿉 87d7蔄 87d8𣖻 87d9䂴 87da鿊 87db䓡 87dc𪷿 "
    "87dd拁 87de灮 87df鿋 8e69箸 8e6f簆 8e7e糎 8eab緒 8eb4縝 8ecd者 8ed0耨 8f57菁 8f69蒨 8f6e萏 "
    "8fcb覦 8fcc覩 8ffe起 906d都 907a銹 90dc靜 90f1響 91bf鼖 9244蔃 92af兙 92b0兛 92b1兝 92b2兞 "
    "92c8鍮 92d1瑹 9447浧 94ca禛 95d9邗 9644靝 96ed瀞 96fc嬨 9b76爁 9b78矗 9b7b纇 9bc6駖 9bde釔 "
    "9bec惞 9bf6澶 9c42輶 9c53侻 9c62營 9c68鄄 9c6b鷰 9c77菏 9cbc尐 9cbd秣 9cd0婧 9d57輋 9d5a筑 "
    "9dc4拐 9ea9恢 9eef痹 9efd汊 9f60鬮 9f66鼗 9fcb僭 9fd8弌 a063蠏 a077拎 a0d5瑨 a0df煢 a0e4牐 "
    "c6cf廴 c6d3无 c6d5癶 c6d7隶 c6de〃 c6df仝 fa5f倩 fa66偽 fabd包 fac5卄 fad5卿 fb48嘅 fbb8婷 "
    "fbf3幵 fbf9廐 fc4f彘 fc6c悤 fcb9撐 fce2晴 fcf1杞 fdb7沜 fdb8渝 fdbb港 fdf1煮 fe52猪 fe6f瑜 "
    "feaa瓩 fedd砉"
)
CONTROL_PICTURES = {bytes([0xA3, 0xC0 + code]): chr(0x2400 + code) for code in range(32)}


class Gb18030(MultiByte):
    python_name = "gb18030"
    corrections = NO_LONGER_PRIVATE | table("80€ a3a0\u3000 a8bcḿ 8135f437\ue7c7")
    written_as: ClassVar[Mapping[str, bytes]] = {
        code.decode("gb18030"): code for code in NO_LONGER_PRIVATE
    }

    def sequences(self) -> Iterable[bytes]:
        return pairs(range(0x81, 0xFF), range(0x40, 0x7F), range(0x80, 0xFF))

    def encode(self, character: str) -> bytes | None:
        """What has no two-byte code has one of four bytes, but for U+E5E5."""
        if character in ("\ue5e5", "\ue7c7"):
            return None if character == "\ue5e5" else b"\x81\x35\xf4\x37"
        return self.codes.get(character) or character.encode("gb18030")


class Gbk(Gb18030):
    """It is read as gb18030, but never written with four bytes."""

    def encode(self, character: str) -> bytes | None:
        return b"\x80" if character == "€" else self.codes.get(character)


class Big5(MultiByte):
    python_name = "big5hkscs"
    corrections = (
        HONG_KONG
        | CONTROL_PICTURES
        | table("a145‧ a14e﹑ a1c2¯ a1e3～ a1f2⊕ a1f3⊙ a241∕ a242﹨ a244￥ a246￠ a247￡")
        | table("a3e0␡ a3e1€")
    )
    # Each of these has two codes, and is written with the later one.
    written_as: ClassVar[Mapping[str, bytes]] = {
        character: code
        for code, character in table("f9f9═ f9e9╞ f9ea╪ f9eb╡ a451十 a4ca卅").items()
    }

    def sequences(self) -> Iterable[bytes]:
        # The Hong Kong characters below lead 0xA1 are read, but never written.
        return pairs(range(0xA1, 0xFF), range(0x40, 0x7F), range(0xA1, 0xFF))
