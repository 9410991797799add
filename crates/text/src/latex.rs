//! Users' text and mathematics in LaTeX that pdfLaTeX sets with its base fonts and the AMS packages.

use modnim_language::{Math, Piece};
use unicode_normalization::UnicodeNormalization;

/// `math` as running text, with its formulas between dollars.
pub fn math(math: &Math) -> String {
    let is_prose = |piece: &Piece| matches!(piece, Piece::Words(_) | Piece::Typed(_));
    let runs = math.0.chunk_by(|a, b| is_prose(a) == is_prose(b));
    let run = |run: &[Piece]| match is_prose(&run[0]) {
        true => run.iter().map(prose).collect(),
        false => format!("${}$", formula(run, true).trim_end()),
    };
    runs.map(run).collect()
}

fn prose(piece: &Piece) -> String {
    match piece {
        Piece::Typed(typed) => {
            // The typewriter font lacks some accents and quotation marks.
            let letters = typed.nfc().map(|c| match c.is_ascii() {
                true => text(&c.to_string()),
                false => format!(r"\textrm{{{}}}", text(&c.to_string())),
            });
            format!(r"\texttt{{{}}}", String::from_iter(letters))
        }
        Piece::Words(words) => text(words)
            .replace("P-position", r"$\mathcal{P}$-position")
            .replace("N-position", r"$\mathcal{N}$-position"),
        _ => String::new(),
    }
}

/// `pieces` in mathematics mode. If they `may_break`, a long list may go on in the next line.
fn formula(pieces: &[Piece], may_break: bool) -> String {
    let commas = |pieces: &[Piece]| {
        let is_comma = |piece: &&Piece| matches!(piece, Piece::Sign(sign) if sign.latex == ", ");
        pieces.iter().filter(is_comma).count()
    };
    let is_long = may_break && commas(pieces) > 3;
    let named = |font: &str, name: &str| match name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || c == '_')
    {
        true => format!(r"\math{font}{{{}}}", name.replace('_', r"\_")),
        false => format!(r"\textnormal{{\text{font}{{{}}}}}", text(name)),
    };
    let piece = |piece: &Piece| match piece {
        Piece::Number(digits) if digits.contains(char::is_alphabetic) => {
            format!(r"\mathrm{{{digits}}}")
        }
        Piece::Number(digits) => digits.clone(),
        Piece::Variable(name) => match name.parse::<char>() {
            Ok(letter) if letter.is_ascii_alphabetic() => name.clone(),
            Ok(letter) if let Some(command) = symbol(letter) => format!("{{{command}}}"),
            _ => named("it", name),
        },
        Piece::Name(name) => named("rm", name),
        Piece::Sign(sign) if sign.latex == ", " && is_long => r",\allowbreak ".to_owned(),
        Piece::Sign(sign) => sign.latex.to_owned(),
        Piece::Above(script) => format!("^{{{}}}", formula(&script.0, false)),
        Piece::Below(script) => format!("_{{{}}}", formula(&script.0, false)),
        Piece::Words(_) | Piece::Typed(_) => format!(r"\textnormal{{{}}}", prose(piece)),
    };
    pieces.iter().map(piece).collect()
}

/// A key for `\label` from any name: `thm:kotzig-steps-1-3`.
pub fn label(kind: &str, name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()).take(12));
    match words.join("-").to_lowercase() {
        key if key.is_empty() => format!("{kind}:untitled"),
        key => format!("{kind}:{key}"),
    }
}

/// LaTeX that prints `typed` as it is. A character that the base fonts lack prints as `[U+4E2D]`.
pub fn text(typed: &str) -> String {
    let mut latex = String::new();
    let mut letters = typed.nfc().peekable();
    while let Some(c) = letters.next() {
        latex += &match c {
            '#' | '%' | '&' => format!("\\{c}"),
            // Only the typewriter font has all of these at their places in ASCII.
            '\\' | '{' | '}' | '$' | '^' | '_' | '~' | '<' | '>' | '|' | '"' => {
                typewriter(c as u32)
            }
            '`' => typewriter(18),
            // These would join what follows in a ligature, or be read as an argument of `\\`.
            '-' | '\'' if letters.peek() == Some(&c) => format!("{c}{{}}"),
            '[' | '*' => format!("{{{c}}}"),
            _ if let Some(command) = symbol(c) => format!("${command}$"),
            ' '..='~' => c.to_string(),
            'À'..='ž' if !"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų".contains(c) => {
                c.to_string()
            }
            '–' | '—' | '‘' | '’' | '“' | '”' | '…' | '¡' | '¿' => c.to_string(),
            _ => format!("{{[}}U+{:04X}]", c as u32),
        };
    }
    latex
}

fn typewriter(code: u32) -> String {
    format!("{{\\normalfont\\ttfamily\\char{code}}}")
}

/// Each sign, followed by its command in mathematics.
const SYMBOLS: &str = r"≡\equiv ≅\cong ±\pm ∓\mp −- ·\cdot ⋅\cdot ×\times ÷\div ≤\leq ≥\geq ≠\neq ≈\approx
    ∈\in ∉\notin ∧\wedge ∨\vee ¬\neg ⊕\oplus ⇒\Rightarrow ⟹\Longrightarrow ⇔\Leftrightarrow
    ⟺\Longleftrightarrow →\to ↔\leftrightarrow ∞\infty ∀\forall ∃\exists ∅\emptyset ∪\cup ∩\cap
    ⊂\subset ⊆\subseteq ∑\sum ∣\mid ≢\not\equiv ⌊\lfloor ⌋\rfloor ⌈\lceil ⌉\rceil °^\circ ′' §\S ℓ\ell
    Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu
    ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\varphi χ\chi ψ\psi ω\omega
    ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁻^- ⁿ^n ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9";

fn symbol(c: char) -> Option<&'static str> {
    if c.is_ascii() {
        return None;
    }
    SYMBOLS
        .split_whitespace()
        .find_map(|pair| pair.strip_prefix(c))
}
