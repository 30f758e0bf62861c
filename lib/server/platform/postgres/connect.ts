import pg from "pg";
import { errorCode, OperatorError } from "@/lib/server/platform/operator-error";

const connectionTimeoutMillis = 5000;

/** Runs `use` on a connection of its own. A failure to connect names the server, never the password. */
export async function withConnection<T>(databaseUrl: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ connectionString: databaseUrl, connectionTimeoutMillis });
  // A lost connection also rejects the query in flight, which is where it is reported.
  client.on("error", () => {});
  try {
    await client.connect().catch((error: Error) => {
      const cause = error.message || errorCode(error);
      throw new OperatorError(
        `Cannot connect to PostgreSQL at ${client.host}:${client.port} (${cause}). Check DATABASE_URL and that the database is running.`,
      );
    });
    return await use(client);
  } finally {
    await client.end();
  }
}
