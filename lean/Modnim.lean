import Modnim.Direct.Nim
import Modnim.Direct.Pairing
import Modnim.Heap.Period
import Modnim.Heap.Saltus
import Modnim.Kotzig.Family
import Modnim.Numerals.Modular
import Modnim.Numerals.Repeat
import Modnim.Quote
