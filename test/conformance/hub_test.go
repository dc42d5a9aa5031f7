//go:build conformance

package conformance

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
	"github.com/nodetend/nodetend/test/conformance/shell"
)

func TestSAMValidatesTheHub(t *testing.T) {
	t.Parallel()
	sh := shell.Checkout(t, "")
	sh.SAM("validate", "--config-env", "hub")

	shell.Write(t, filepath.Join(sh.Dir, "deploy/hub.yaml"), strings.Replace(string(nodetend.HubTemplate), "KEYS_ONLY", "NO_KEYS", 1))
	out, err := sh.Command(shell.Tool(t, "sam/bin/sam"), "validate", "--config-env", "hub").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "NO_KEYS") {
		t.Errorf("with our samconfig.toml, sam validate gives %v for a hub with a wrong index:\n%s", err, out)
	}
}

// hubTable is what the evaluator needs for a call to the hub.
type hubTable struct {
	ARN     string          `json:"arn"`
	Account string          `json:"account"`
	Policy  json.RawMessage `json:"policy"`
}

// hubTableOf has the SAM CLI resolve the table's policy, so that the simulator's reading of it plays no part.
func hubTableOf(t *testing.T, hub *stack.Stack) *hubTable {
	t.Helper()
	symbols := pseudoParameters(hub)
	for name, list := range hub.Parameters {
		symbols[name] = strings.Split(list, ",")
	}
	table := &hubTable{ARN: hub.Tables[0].ARN, Account: hub.Home.Account}
	python := shell.Tool(t, "sam/bin/python")
	shell.New(t, "").Ask(symbols, &table.Policy, python, "python/table_policy.py", filepath.Join(root, "deploy/hub.yaml"))
	return table
}

func TestTheHubLetsEachAccountWriteOnlyItsOwnSites(t *testing.T) {
	t.Parallel()
	const (
		// The stack is the site test, in the account member.
		member, owner, peer, reader, stranger = wire.Account, "222233334444", "444455556666", "777788889999", "999900001111"

		table = "arn:" + wire.Partition + ":dynamodb:" + wire.Region + ":" + owner + ":table/nodetend-hub"
		index = table + "/index/sites"

		own, sibling, owners, peers = member + "/test", member + "/test-eu", owner + "/tools", peer + "/live"

		// An administrator's own policy allows everything, so only the hub's can stop one.
		dispatch, sweep = "DispatchFunctionRole", "SweepFunctionRole"
		plan, admin     = "PlanFunctionRole", "Administrator"

		allowed, denied, notAllowed = "Allowed", "ExplicitlyDenied", "ImplicitlyDenied"
	)
	type check struct{ what, caller, role, action, resource, keys, want string }
	checks := []check{
		{"its own row", member, dispatch, "PutItem", table, own, allowed},
		{"its own row", member, dispatch, "DeleteItem", table, own, notAllowed},
		{"its own row", member, sweep, "PutItem", table, own, allowed},
		{"its own row", member, sweep, "DeleteItem", table, own, allowed},
		{"another site of its account", member, sweep, "PutItem", table, sibling, notAllowed},
		{"another site of its account", member, dispatch, "PutItem", table, sibling, notAllowed},
		{"another account's row", member, dispatch, "PutItem", table, peers, denied},
		{"another account's row", member, dispatch, "Query", table, peers, allowed},
		{"a site's key", member, dispatch, "Query", index, "live", allowed},

		{"another account's row", member, plan, "Query", table, peers, allowed},
		{"a site's key", member, plan, "Query", index, "live", allowed},
		{"its own row", member, plan, "PutItem", table, own, notAllowed},
		{"its own row", member, plan, "DeleteItem", table, own, notAllowed},

		{"another site of its account", member, admin, "PutItem", table, sibling, allowed},
		{"another account's row", member, admin, "PutItem", table, peers, denied},
		{"an unlisted site of its account", member, admin, "PutItem", table, member + "/live", denied},
		{"a name that starts like its own", member, admin, "PutItem", table, own + "2", denied},
		{"an account that starts like its own", member, admin, "PutItem", table, member + "0/test", denied},
		{"the policy", member, admin, "PutResourcePolicy", table, "", notAllowed},

		{"every row", reader, admin, "Scan", table, "", allowed},
		{"a row, with no site", reader, admin, "PutItem", table, reader + "/live", denied},

		{"every row", stranger, admin, "Scan", table, "", notAllowed},
		{"a row", stranger, admin, "Query", table, peers, notAllowed},
		{"a site's key", stranger, admin, "Query", index, "live", notAllowed},
		{"a row", stranger, admin, "PutItem", table, stranger + "/live", denied},

		// Only the hub's own account can send a batch at all.
		{"a batch of its own rows", owner, admin, "BatchWriteItem", table, owners, allowed},
		{"a batch with another account's row", owner, admin, "BatchWriteItem", table, owners + " " + peers, denied},
		{"a batch with an unlisted site", owner, admin, "BatchWriteItem", table, owners + " " + owner + "/live", denied},
		{"the policy", owner, admin, "PutResourcePolicy", table, "", allowed},
	}
	for _, write := range strings.Fields("PutItem UpdateItem DeleteItem PartiQLInsert PartiQLUpdate PartiQLDelete") {
		checks = append(checks,
			check{"another account's row", owner, admin, write, table, peers, denied},
			check{"an unlisted site of its account", owner, admin, write, table, owner + "/live", denied})
	}

	hub, err := stack.LoadAt(wire.Home{Account: owner, Region: wire.Region}, nodetend.HubTemplate, "nodetend-hub", map[string]string{
		"Accounts": strings.Join([]string{member, owner, peer, reader}, ","),
		"Sites":    strings.Join([]string{own, sibling, owners, peers}, ","),
	})
	simtest.Must(t, err)

	site, err := stack.Load(nodetend.Template, "nodetend", map[string]string{"Site": "test", "HubTableArn": table})
	simtest.Must(t, err)
	roles := deployment{stack: site}.roles(t)
	roles[admin] = role{Statements: []json.RawMessage{[]byte(`{"Effect": "Allow", "Action": "*", "Resource": "*"}`)}}

	var requests []map[string]any
	for _, c := range checks {
		r := map[string]any{"caller": c.caller, "role": c.role, "action": "dynamodb:" + c.action, "resource": c.resource}
		if c.keys != "" {
			r["context"] = map[string][]string{"dynamodb:LeadingKeys": strings.Fields(c.keys)}
		}
		requests = append(requests, r)
	}
	var verdicts []string
	node(t, "evaluate.ts", map[string]any{"account": member, "roles": roles, "hub": hubTableOf(t, hub), "requests": requests}, &verdicts)
	for i, c := range checks {
		simtest.Equal(t, fmt.Sprintf("the verdict on %s of %s by %s in %s", c.action, c.what, c.role, c.caller), verdicts[i], c.want)
	}
}
