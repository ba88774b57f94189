// node ask.js PACKAGE REVISION URL TOKEN [TOOL ARGUMENTS]: lists the tools, or calls one, and prints the answer.
const [sdk, revision, url, token, name, given] = process.argv.slice(2);

const { Client, StreamableHTTPClientTransport } =
  sdk === "sdk"
    ? {
        ...(await import("@modelcontextprotocol/sdk/client/index.js")),
        ...(await import("@modelcontextprotocol/sdk/client/streamableHttp.js")),
      }
    : await import("@modelcontextprotocol/client");

const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: "auto" } });
const transport = new StreamableHTTPClientTransport(new URL(url), {
  requestInit: { headers: { Authorization: `Bearer ${token}` } },
});
await client.connect(transport);
if (transport.protocolVersion !== revision) {
  throw new Error(`Expected revision ${revision}, and spoke ${transport.protocolVersion}.`);
}

// Listing first makes the client check the call's result against the tool's output schema.
const listed = await client.listTools();
console.log(JSON.stringify(name ? await client.callTool({ name, arguments: JSON.parse(given) }) : listed));
await client.close();
