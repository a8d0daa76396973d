/** Logs each gateway event, and replies as its query string or body says. */
export async function handler(event) {
  process.stdout.write(`${JSON.stringify(event)}\n`);
  const order = event.queryStringParameters?.do ?? event.body;
  if (order === 'fail') throw new Error('the handler failed');
  if (order === 'hang') await new Promise(() => {});
  const reply = event.queryStringParameters?.reply;
  return reply ? JSON.parse(reply) : { statusCode: 200, body: 'handled' };
}
