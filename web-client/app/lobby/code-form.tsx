import type { JSX } from 'preact';
import { findRoomByCode } from '../../../engine/contracts/api/rooms.ts';
import { Field, Form } from '../parts/form.tsx';
import { roomLink } from '../route.ts';

export function CodeForm(): JSX.Element {
  return (
    <section>
      <h2>Got a code?</h2>
      <Form
        submit="Join"
        onSubmit={async (api, field) => {
          const { roomId } = await api.call(findRoomByCode, { code: field('code') });
          location.assign(roomLink(roomId));
        }}
      >
        <Field label="Room code" name="code" autoComplete="off" />
      </Form>
    </section>
  );
}
