AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: A further drain function for a nodetend stack, for the clusters that only one VPC reaches.

Parameters:
  Name:
    Type: String
    Description: The value of the setting drain-via that chooses this function.
    AllowedPattern: ^(?!(default)$)[a-z0-9][a-z0-9-]{0,39}$
    ConstraintDescription: must be up to 40 small letters, digits and dashes, such as vpc-b, and not the word default
  NodetendStack:
    Type: String
    Default: nodetend
    Description: The name of the nodetend stack in this account and Region.
  SubnetIds:
    Type: CommaDelimitedList
    Description: Subnets that reach the clusters' endpoints. They need NAT or VPC endpoints for AWS's APIs too.
    AllowedPattern: ^\s*subnet-[0-9a-f]+\s*$
    ConstraintDescription: must be subnet ids, such as subnet-0a1b2c3d4e5f60718
  SecurityGroupIds:
    Type: CommaDelimitedList
    Description: Security groups that allow port 443.
    AllowedPattern: ^\s*sg-[0-9a-f]+\s*$
    ConstraintDescription: must be security group ids, such as sg-0a1b2c3d4e5f60718
  PermissionsBoundary:
    Type: String
    Default: ""
    Description: The ARN of a permissions boundary for the function's role. Optional.
    AllowedPattern: ^(arn:[^:]+:iam::[^:]+:policy/\S+)?$
    ConstraintDescription: must be the ARN of a managed policy, or empty

Conditions:
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]

Resources:
  DrainFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ProjectRootDirectory: ..}
    Properties:
      Description: Inspects, cordons and drains nodes through the Kubernetes API. It needs an access entry in each cluster.
      # The nodetend stack makes this name of the setting drain-via.
      FunctionName: !Join ["", [{"Fn::ImportValue": !Sub "${NodetendStack}:DrainFunctionPrefix"}, !Ref Name]]
      CodeUri: run-sam-build-first
      Runtime: provided.al2023
      Architectures: [arm64]
      Handler: bootstrap
      MemorySize: 1769
      Timeout: 90
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      VpcConfig: {SubnetIds: !Ref SubnetIds, SecurityGroupIds: !Ref SecurityGroupIds}
      LoggingConfig:
        LogFormat: JSON
        LogGroup: {"Fn::ImportValue": !Sub "${NodetendStack}:LogGroupName"}
      Environment:
        Variables:
          # Memory is to spare, and collecting garbage less often saves CPU time.
          GOGC: "300"
          GOMEMLIMIT: 1100MiB
          NODETEND_ROOT: {"Fn::ImportValue": !Sub "${NodetendStack}:Root"}
          NODETEND_TABLE: {"Fn::ImportValue": !Sub "${NodetendStack}:TableName"}
          NODETEND_IN_VPC: "true"
      Policies:
        - Statement:
            - Effect: Allow
              Action: dynamodb:GetItem
              Resource: !Sub
                - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Table}
                - Table: {"Fn::ImportValue": !Sub "${NodetendStack}:TableName"}
            - Effect: Allow
              Action: autoscaling:DescribeAutoScalingGroups
              Resource: "*"
            - Effect: Allow
              Action: eks:DescribeCluster
              Resource: !Sub arn:${AWS::Partition}:eks:${AWS::Region}:${AWS::AccountId}:cluster/*

  # The function is believed when it says that nodes are empty, so a name alone must not be enough to be invoked.
  InvokePolicy:
    Type: AWS::IAM::Policy
    Properties:
      PolicyName: !Sub drain-via-${Name}
      Roles: [{"Fn::ImportValue": !Sub "${NodetendStack}:StateMachineRoleName"}]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: lambda:InvokeFunction, Resource: !GetAtt DrainFunction.Arn}

Outputs:
  Release:
    Description: The release of nodetend, or the word checkout if the stack was built with sam build.
    Value: checkout
  DrainRoleArn:
    Description: The role that needs an access entry in each cluster whose drain-via names this function.
    Value: !GetAtt DrainFunctionRole.Arn
