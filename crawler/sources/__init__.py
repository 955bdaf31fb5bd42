"""The outlets that Hewal knows. A new one is a file here, an entry below and a fixture in the tests."""

from .bbc import BBC
from .iransamaneh import ASRIRAN, YJC
from .kurdistan24 import KURDISTAN24
from .nastooh import HAMSHAHRI, IRNA, ISNA, KHABARONLINE, MEHR
from .pangea import RADIOFARDA, VOA
from .rudaw import RUDAW

BUILT_IN = {
    source.name: source
    for source in (RUDAW, VOA, KURDISTAN24, MEHR, KHABARONLINE, HAMSHAHRI, ISNA, IRNA, ASRIRAN, YJC, RADIOFARDA, BBC)
}
