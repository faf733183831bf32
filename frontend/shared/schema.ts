/** The types of the API and its events. `make types` generates them from the server's OpenAPI description. */
import type { components, paths } from "../generated/api";

/** The description calls a field optional if it has a default, but the server sends every field. */
type Sent<T> = T extends object ? { [Key in keyof T]-?: Sent<T[Key]> } : T;

type Schemas = components["schemas"];

/** What the server sends, by the name of its plugin or router and class, such as "curation.NodeOut". */
export type Schema<Name extends keyof Schemas> = Sent<Schemas[Name]>;

/** The data of each event, as `Events[topic kind][event kind]`. Any topic may report on the jobs that name it. */
export type Events = { [Kind in keyof Schemas["Events"]]: Schema<"Events">[Kind] & { job: Schema<"jobs.JobOut"> } };

type Method = "get" | "post" | "put" | "patch" | "delete";

type RoutesOf<Path extends keyof paths> = Path extends `/api/v1${infer Rest}`
  ? { [M in Method]: paths[Path][M] extends { responses: unknown } ? `${Uppercase<M>} ${Rest}` : never }[Method]
  : never;

/** A method and path, such as "GET /jobs/{job_id}". */
export type Route = RoutesOf<keyof paths>;

type Operation<R extends Route> = R extends `${infer M} ${infer Rest}`
  ? paths[`/api/v1${Rest}` & keyof paths][Lowercase<M> & Method]
  : never;

export type Answer<R extends Route> =
  Operation<R> extends { responses: { 200: { content: { "application/json": infer Data } } } } ? Sent<Data> : null;

export type Body<R extends Route> =
  Operation<R> extends { requestBody: { content: infer Content } }
    ? Content extends { "application/json": infer Data }
      ? Data
      : FormData
    : never;

type Parts<R extends Route> = (Operation<R> extends { parameters: infer Parameters }
  ? Omit<Parameters, "header" | "cookie">
  : never) &
  ([Body<R>] extends [never] ? { body?: never } : { body: Body<R> }) & { signal?: AbortSignal };

/** The second argument of a call, which may be left out if the route needs nothing. */
export type Options<R extends Route> = Record<never, never> extends Parts<R> ? [Parts<R>?] : [Parts<R>];
