// Converts a small subset of TeX to MathML, which browsers render without a library or a font to load.
import type { VNode } from "preact";

const TOKEN = /\\[a-z]+|"[^"]*"|\d+(?:\.\d+)?|\S/g;
/** The operators whose subscript is placed beneath them. */
const UNDERSCRIPT_OPERATORS = ["∑", '"max"'];

/**
 * Keeps brackets at their normal size. Preact would drop the attribute if it were the boolean that its types require.
 */
const NON_STRETCHY: object = { stretchy: "false" };

/** Consumes one symbol or group from the front of `tokens`. */
function parseAtom(tokens: string[]): VNode {
  const token = tokens.shift() ?? "";
  if (token === "{") return parseRow(tokens);
  if (token === "\\frac") return <mfrac>{[parseAtom(tokens), parseAtom(tokens)]}</mfrac>;
  if (token === "\\sqrt") return <msqrt>{parseAtom(tokens)}</msqrt>;
  if (token === "\\quad") return <mspace width="1.4em" />;
  if (token.startsWith('"')) return <mi>{token.slice(1, -1)}</mi>;
  if (/^\d/.test(token)) return <mn>{token}</mn>;
  return /\p{L}/u.test(token) ? <mi>{token}</mi> : <mo {...NON_STRETCHY}>{token}</mo>;
}

/** Consumes symbols with their subscripts and superscripts, up to the brace that closes the group. */
function parseRow(tokens: string[]): VNode {
  const nodes: VNode[] = [];
  const parseScript = (marker: string) => (tokens[0] === marker && tokens.shift() ? parseAtom(tokens) : undefined);
  while (tokens[0] !== undefined && tokens[0] !== "}") {
    const SubscriptTag = UNDERSCRIPT_OPERATORS.includes(tokens[0]) ? "munder" : "msub";
    const base = parseAtom(tokens);
    const subscript = parseScript("_");
    const superscript = parseScript("^");
    if (subscript && superscript) nodes.push(<msubsup>{[base, subscript, superscript]}</msubsup>);
    else if (subscript) nodes.push(<SubscriptTag>{[base, subscript]}</SubscriptTag>);
    else nodes.push(superscript ? <msup>{[base, superscript]}</msup> : base);
  }
  tokens.shift();
  return <mrow>{nodes}</mrow>;
}

/** Renders `source`, which may use `_`, `^`, braces, `\frac`, `\sqrt`, `\quad` and words in double quotes. */
export function Formula({ source }: { source: string }) {
  return <math display="block">{parseRow(source.match(TOKEN) ?? [])}</math>;
}
