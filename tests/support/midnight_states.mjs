// Serializes contract states with Midnight's own ledger library. Each line in is a JSON list of
// ledger fields, and each line out is the state in hexadecimal.
import { createInterface } from "node:readline";
import * as ledger from "@midnight-ntwrk/ledger-v8";

const { StateValue } = ledger;

function cell(number, length) {
  const bytes = [];
  for (let rest = BigInt(number); rest > 0n; rest >>= 8n) bytes.push(Number(rest & 255n));
  const alignment = [{ tag: "atom", value: { tag: "bytes", length } }];
  return StateValue.newCell({ value: [Uint8Array.from(bytes)], alignment });
}

// A string of digits is a counter. The other JSON types stand for fields that are not.
function value(field) {
  if (typeof field === "string") return cell(field, 8);
  if (typeof field === "boolean") return cell(field, 1);
  if (field === null) return StateValue.newNull();
  if (!Array.isArray(field)) return StateValue.newMap(new ledger.StateMap());
  return field.reduce((array, item) => array.arrayPush(value(item)), StateValue.newArray());
}

for await (const line of createInterface({ input: process.stdin })) {
  const state = new ledger.ContractState();
  state.data = new ledger.ChargedState(value(JSON.parse(line)));
  state.setOperation("increment", new ledger.ContractOperation());
  console.log(Buffer.from(state.serialize()).toString("hex"));
}
