package world

import (
	"fmt"
	"strings"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/dynamodb"
	"github.com/nodetend/nodetend/internal/sim/report"
	"github.com/nodetend/nodetend/internal/sim/scenario"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// The hub is in an account and a Region that no site has, so every call to it must cross both.
const hubStackName, hubAccount, hubRegion = "nodetend-hub", "999988887777", "us-west-2"

// Hub is the stack that joins the sites.
type Hub struct {
	Stack    *stack.Stack
	DynamoDB *dynamodb.Service
}

// ARN returns the value of each site's stack parameter HubTableArn.
func (h *Hub) ARN() string { return h.Stack.Outputs["HubTableArn"] }

// Items returns what the hub's table holds, in key order.
func (h *Hub) Items() []dynamodb.Item { return h.DynamoDB.Items(h.Stack.Tables[0].Name) }

func (c *company) startHub(options Options) error {
	template := nodetend.HubTemplate
	if options.HubTemplate != nil {
		template = options.HubTemplate
	}
	var accounts, sites []string
	for i, site := range c.layout.Sites {
		account := siteHome(i).Account
		accounts, sites = append(accounts, account), append(sites, account+"/"+site.SiteName())
	}
	home := wire.Home{Account: hubAccount, Region: hubRegion}
	parameters := map[string]string{"Accounts": strings.Join(accounts, ","), "Sites": strings.Join(sites, ",")}
	deployed, err := stack.LoadAt(home, template, hubStackName, parameters)
	if err != nil {
		return fmt.Errorf("load the hub's template: %w", err)
	}
	c.hub = &Hub{deployed, dynamodb.New(c.engine)}
	c.hub.DynamoDB.Home = home
	for _, table := range deployed.Tables {
		c.hub.DynamoDB.CreateTable(table)
	}
	return nil
}

func (w *World) joinHub() {
	w.Hub = w.company.hub
	if w.Hub != nil {
		w.DynamoDB.Remote = w.Hub.DynamoDB
	}
}

func (w *World) setHub(state string) {
	w.DynamoDB.RemoteDown = state == scenario.HubUnreachable
	if w.DynamoDB.RemoteDown {
		w.note(report.Outside, "AWS", nil, "the hub is unreachable from now on")
	} else {
		w.note(report.Outside, "AWS", nil, "the hub answers again")
	}
}
