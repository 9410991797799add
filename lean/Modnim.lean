import Modnim.Direct.Nim
import Modnim.Direct.Pairing
import Modnim.Heap.Octal
import Modnim.Heap.Period
import Modnim.Kotzig.Family
import Modnim.Numerals.Modular
import Modnim.Quote
