import { act } from "../../core/moves.js";
import { cheer } from "../../core/notices.js";
import { player } from "../../core/player.js";
import { Field, Form, MoveButton } from "../../parts/bits.jsx";

export function NicknameForm() {
  async function rename({ nickname }) {
    if (await act("Saving your nickname", { type: "nickname", nickname })) cheer("Nickname saved.");
  }
  return (
    <Form class="inline" onSubmit={rename}>
      <Field name="nickname" label="Your nickname" defaultValue={player.value.nickname ?? ""} />
      <MoveButton>Save</MoveButton>
    </Form>
  );
}
