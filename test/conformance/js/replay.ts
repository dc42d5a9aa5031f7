// Runs a definition on recorded inputs, answers each task from the recording, and prints the ways taken.
import { json } from "node:stream/consumers";
import { StateMachine, type StateMachineDefinition } from "aws-local-stepfunctions";

type Value = Parameters<StateMachine["run"]>[0];
type Passage = { state: string; data: unknown };
type Recording = { input: Value; answers: { result: Value; failure?: { Error: string; Cause: string } }[] };

const { definition, recordings } = (await json(process.stdin)) as {
  definition: StateMachineDefinition;
  recordings: Recording[];
};
const machine = new StateMachine(definition);

// A task with no handler would call Lambda, and a wait would take real time.
function forEveryState<T>(value: (state: string) => T): Record<string, T> {
  return Object.fromEntries(Object.keys(definition.States).map((state) => [state, value(state)]));
}

async function replay({ input, answers }: Recording) {
  const walk = { entered: [] as Passage[], invoked: [] as Passage[], output: null as Value, error: "" };
  const retried: string[] = [];
  const caught: string[] = [];

  const handler = (state: string) => (request: Value) => {
    walk.invoked.push({ state, data: structuredClone((request as { Payload: Value }).Payload) });
    const answer = answers.shift();
    if (!answer) throw new Error("the recording has no more answers");
    if (answer.failure) throw Object.assign(new Error(answer.failure.Cause), { name: answer.failure.Error });
    return { Payload: answer.result, StatusCode: 200 };
  };
  const { result, eventLogs } = machine.run(input, {
    overrides: {
      taskResourceLocalHandlers: forEveryState(handler),
      waitTimeOverrides: forEveryState(() => 0),
      retryIntervalOverrides: forEveryState(() => 0),
    },
  });
  result.catch(() => {}); // the log has the failure

  for await (const event of eventLogs) {
    if (event.type === "StateEntered") walk.entered.push({ state: event.state.name, data: event.state.input });
    if (event.type === "StateRetried") retried.push(event.state.name);
    if (event.type === "StateCaught") caught.push(event.state.name);
    if (event.type === "ExecutionSucceeded") walk.output = event.output;
    if (event.type === "ExecutionFailed") walk.error = event.Error;
  }
  return { walk, retried, caught };
}

console.log(JSON.stringify(await Promise.all(recordings.map(replay))));
