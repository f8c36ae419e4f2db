// Loads a JavaScript hooks module and answers calls to it, a JSON line each: `host.mjs FILE SOCKET`.
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [file, fd] = process.argv.slice(2);
const channel = new Socket({ fd: Number(fd), readable: true, writable: true });
for await (const line of createInterface({ input: channel })) {
  const request = JSON.parse(line);
  let reply;
  try {
    const hooks = await import(pathToFileURL(file));
    reply = JSON.stringify({ value: await hooks[request.hook]?.(request.arguments) });
  } catch (error) {
    console.error(error);
    reply = JSON.stringify({ error: String(error?.message ?? error) });
  }
  channel.write(reply + "\n");
}
process.exit(0);
