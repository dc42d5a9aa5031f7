// Prints an independent IAM evaluator's verdict on each request.
import { text } from "node:stream/consumers";
import { runSimulation } from "@cloud-copilot/iam-simulate";

type Request = {
  role: string;
  action: string;
  resource: string;
  context: Record<string, string[]> | null;
  // The role's account, if it is not the stack's.
  caller?: string;
};

// The ARN of a public parameter has no account, and the evaluator can't tell its type without one.
// Policies and requests alike get an account that is nobody's.
const question = (await text(process.stdin)).replaceAll("::parameter/", ":000000000000:parameter/");

const { account, roles, hub, requests } = JSON.parse(question) as {
  account: string;
  roles: Record<string, { statements: unknown[] }>;
  hub?: { arn: string; account: string; policy: unknown } | null;
  requests: Request[];
};

async function verdict({ role, action, resource, context, caller = account }: Request): Promise<string> {
  const table = hub && `${resource}/`.startsWith(`${hub.arn}/`) ? hub : undefined;
  const outcome = await runSimulation(
    {
      identityPolicies: [{ name: role, policy: { Version: "2012-10-17", Statement: roles[role]?.statements } }],
      serviceControlPolicies: [],
      resourceControlPolicies: [],
      resourcePolicy: table?.policy,
      request: {
        principal: `arn:aws:iam::${caller}:role/${role}`,
        action,
        resource: { accountId: table?.account ?? account, resource },
        contextVariables: { "aws:PrincipalAccount": caller, ...context },
      },
    },
    {},
  );
  return outcome.resultType === "error" ? JSON.stringify(outcome.errors) : outcome.overallResult;
}

const verdicts: string[] = [];
for (const request of requests) verdicts.push(await verdict(request));
console.log(JSON.stringify(verdicts));
