// Reads a definition's text as a JSON string, and prints the problems that AWS's validator finds in it.
import { json } from "node:stream/consumers";
import asl from "amazon-states-language-service";

const document = asl.TextDocument.create("file:///definition.asl.json", "asl", 1, (await json(process.stdin)) as string);
const service = asl.getLanguageService({});
const problems = await service.doValidation(document, service.parseJSONDocument(document));

console.log(JSON.stringify(problems.map((p) => `line ${p.range.start.line + 1}: ${p.message}`)));
