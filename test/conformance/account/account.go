// Package account gives an adapter's tests somewhere to run: the simulator or, under
// `make conformance`, an emulator that was written by others.
package account

import (
	"crypto/rand"
	"net"
	"os"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/nodetend/nodetend"
	simdynamodb "github.com/nodetend/nodetend/internal/sim/dynamodb"
	"github.com/nodetend/nodetend/internal/sim/iam"
	"github.com/nodetend/nodetend/internal/sim/simtest"
	"github.com/nodetend/nodetend/internal/sim/ssm"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// EmulatorPort names the variable that sends the tests to an emulator on loopback.
const EmulatorPort = "NODETEND_TEST_EMULATOR_PORT"

// Account has DynamoDB and Parameter Store. An emulator's is shared, so each test has names of its own.
type Account struct {
	AWS aws.Config
	// Table is empty, and has the template's keys.
	Table string
	// Root is a path with no parameters.
	Root string
	// Settle waits until an index shows what has been written.
	Settle func()

	create func(stack.Table)
}

// New returns an account for one test.
func New(t *testing.T) Account {
	t.Helper()
	deployed, err := stack.Load(nodetend.Template, "nodetend", nil)
	simtest.Must(t, err)
	table := deployed.Tables[0]
	var a Account
	if port := os.Getenv(EmulatorPort); port == "" {
		a = simulated(t)
	} else {
		table.Name = "test-" + rand.Text()
		a = emulated(t, port, "/"+table.Name)
	}
	a.Table = table.Name
	a.create(table)
	return a
}

// NewHub makes the table of hub.yaml, and returns its ARN. It has no policy, so that a test can write as any account.
func (a Account) NewHub(t *testing.T) string {
	t.Helper()
	parameters := map[string]string{"Accounts": wire.Account, "Sites": wire.Account + "/test"}
	deployed, err := stack.Load(nodetend.HubTemplate, a.Table+"-hub", parameters)
	simtest.Must(t, err)
	table := deployed.Tables[0]
	table.Policy = iam.ResourcePolicy{}
	a.create(table)
	described, err := dynamodb.NewFromConfig(a.AWS).DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &table.Name})
	simtest.Must(t, err)
	return *described.Table.TableArn
}

func simulated(t *testing.T) Account {
	clock := simtest.Engine(t)
	network := wire.New(clock)
	network.Faults.ShortPages = 0.3
	tables := simdynamodb.New(clock)
	network.Register(tables, ssm.New(network, func(wire.Event) {}))
	settle := func() { simtest.Must(t, clock.RunUntil(clock.Now().Add(time.Minute))) }
	return Account{AWS: network.Config(), Root: "/nodetend", Settle: settle, create: tables.CreateTable}
}

func emulated(t *testing.T, port, root string) Account {
	cfg := aws.Config{
		Region: wire.Region, BaseEndpoint: new("http://" + net.JoinHostPort("127.0.0.1", port)),
		Credentials: credentials.NewStaticCredentialsProvider("test", "test", ""),
	}
	create := func(table stack.Table) {
		_, err := dynamodb.NewFromConfig(cfg).CreateTable(t.Context(), creation(table))
		simtest.Must(t, err)
	}
	return Account{AWS: cfg, Root: root, Settle: func() {}, create: create}
}

func creation(table stack.Table) *dynamodb.CreateTableInput {
	in := &dynamodb.CreateTableInput{TableName: &table.Name, BillingMode: types.BillingModePayPerRequest}
	key := func(name string, kind types.KeyType) types.KeySchemaElement {
		definition := types.AttributeDefinition{AttributeName: &name, AttributeType: types.ScalarAttributeTypeS}
		in.AttributeDefinitions = append(in.AttributeDefinitions, definition)
		return types.KeySchemaElement{AttributeName: &name, KeyType: kind}
	}
	in.KeySchema = []types.KeySchemaElement{key(table.PartitionKey, types.KeyTypeHash), key(table.SortKey, types.KeyTypeRange)}
	for _, index := range table.Indexes {
		in.GlobalSecondaryIndexes = append(in.GlobalSecondaryIndexes, types.GlobalSecondaryIndex{
			IndexName: &index.Name, KeySchema: []types.KeySchemaElement{key(index.PartitionKey, types.KeyTypeHash)},
			Projection: &types.Projection{ProjectionType: types.ProjectionTypeKeysOnly},
		})
	}
	return in
}
