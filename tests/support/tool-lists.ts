const text = { type: "string" };

function tool(name, description, properties, required, readOnlyHint = false) {
  return { name, description, inputSchema: { type: "object", properties, required }, annotations: { readOnlyHint } };
}

/** The tools of a made-up issue tracker, as its MCP server would list them. */
export const TRACKER_TOOLS = [
  tool("get_ticket", "Reads one ticket.", { project: text, number: { type: "integer" } }, ["project", "number"], true),
  tool("list_tickets", "Lists a project's tickets.", { project: text, state: { enum: ["open", "closed"] } }, [], true),
  tool("add_comment", "Comments on a ticket.", { project: text, body: text }, ["project", "body"]),
  tool("delete_project", "Deletes a project for good.", { project: text }, ["project"]),
  tool("attach_link", "Attaches a web page to a ticket.", { project: text, url: text }, ["url"]),
  tool(
    "log_work",
    "Books hours on tickets.",
    { entries: { type: "array", items: { type: "object", properties: { hours: { type: "number" }, note: text } } } },
    ["entries"],
  ),
];
