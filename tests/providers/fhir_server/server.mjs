// Medplum's FHIR router and in-memory repository behind node:http, on loopback. It prints its port.
// Each first path segment is a separate server. The library gives no paging links, so they are added here.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { getStatus, indexSearchParameterBundle, indexStructureDefinitionBundle } from "@medplum/core";
import { readJson } from "@medplum/definitions";
import { FhirRouter, MemoryRepository } from "@medplum/fhir-router";

indexStructureDefinitionBundle(readJson("fhir/r4/profiles-types.json"));
indexStructureDefinitionBundle(readJson("fhir/r4/profiles-resources.json"));
indexSearchParameterBundle(readJson("fhir/r4/search-parameters.json"));

const router = new FhirRouter();
const repositories = new Map();

const server = createServer(async (request, response) => {
  const { method, headers } = request;
  const [, tenant, url] = request.url.match(/^\/(\w+)(.*)$/);
  if (!repositories.has(tenant)) repositories.set(tenant, new MemoryRepository());
  const body = ["POST", "PUT"].includes(method) ? await json(request) : undefined;
  const asked = { method, url, pathname: "", params: {}, query: {}, body, headers };
  const [outcome, resource] = await router.handleRequest(asked, repositories.get(tenant));
  const next = new URL(request.url, `http://${headers.host}`);
  if (resource?.type === "searchset" && resource.entry?.length === Number(next.searchParams.get("_count"))) {
    next.searchParams.set("_offset", Number(next.searchParams.get("_offset")) + resource.entry.length);
    resource.link = [{ relation: "next", url: next.href }];
  }
  response.writeHead(getStatus(outcome), { "Content-Type": "application/fhir+json" });
  response.end(JSON.stringify(resource ?? outcome));
});
server.listen(0, "127.0.0.1", () => console.log(server.address().port));
