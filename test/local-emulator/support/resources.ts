/** Small pieces of CloudFormation, in the shapes that CDK gives them. */
export type Resources = Record<string, { Type: string; Properties?: object }>;

export const arnOf = (logicalId: string) => ({ 'Fn::GetAtt': [logicalId, 'Arn'] });

const BASIC_ROLE = 'arn:${AWS::Partition}:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole';

/** A function with the short name `name`, whose code is the asset `code`, and its role. */
export function lambda(name: string, properties: object = {}, code = 'probe'): Resources {
  return {
    [`${name}Role`]: {
      Type: 'AWS::IAM::Role',
      Properties: { ManagedPolicyArns: [{ 'Fn::Sub': BASIC_ROLE }] },
    },
    [name]: {
      Type: 'AWS::Lambda::Function',
      Properties: {
        Runtime: 'nodejs24.x',
        Handler: 'index.handler',
        Code: { S3Key: `${code}.zip` },
        Role: arnOf(`${name}Role`),
        Timeout: 900,
        Tags: [{ Key: 'Name', Value: name }],
        ...properties,
      },
    },
  };
}

export function policy(name: string, ...statements: object[]): Resources {
  const Statement = statements.map((statement) => ({ Effect: 'Allow', ...statement }));
  const Properties = { Roles: [{ Ref: `${name}Role` }], PolicyDocument: { Statement } };
  return { [`${name}Policy`]: { Type: 'AWS::IAM::Policy', Properties } };
}

export function table(properties: object = {}, Type = 'AWS::DynamoDB::Table'): Resources {
  const Properties = {
    TableName: 'items',
    KeySchema: [
      { AttributeName: 'pk', KeyType: 'HASH' },
      { AttributeName: 'sk', KeyType: 'RANGE' },
    ],
    AttributeDefinitions: ['pk', 'sk'].map((name) => ({ AttributeName: name, AttributeType: 'S' })),
    TimeToLiveSpecification: { AttributeName: 'ttl', Enabled: true },
    ...properties,
  };
  return { Table: { Type, Properties } };
}

export interface ApiOptions {
  routes?: string[];
  /** The routes that get no invoke permission. */
  unpermitted?: string[];
  throttle?: { rate: number; burst: number };
  cors?: object;
}

export function socketApi(options: ApiOptions = {}): Resources {
  const properties = {
    ProtocolType: 'WEBSOCKET',
    RouteSelectionExpression: '$request.body.action',
  };
  const routes = ['$connect', '$disconnect', '$default'];
  return api('Socket', properties, 'live', { routes, ...options });
}

export function httpApi(options: ApiOptions = {}): Resources {
  const properties = { ProtocolType: 'HTTP', CorsConfiguration: options.cors };
  return api('Http', properties, '$default', { routes: ['ANY /v1/{proxy+}'], ...options });
}

/** An API whose routes all lead to the function `routes`. */
function api(id: string, Properties: object, StageName: string, options: ApiOptions): Resources {
  const ApiId = { Ref: id };
  const DefaultRouteSettings = options.throttle && {
    ThrottlingRateLimit: options.throttle.rate,
    ThrottlingBurstLimit: options.throttle.burst,
  };
  const uri =
    'arn:aws:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${routes.Arn}/invocations';
  const resources: Resources = {
    ...lambda('routes', {}, 'routes'),
    [id]: { Type: 'AWS::ApiGatewayV2::Api', Properties },
    [`${id}Stage`]: {
      Type: 'AWS::ApiGatewayV2::Stage',
      Properties: { ApiId, StageName, DefaultRouteSettings },
    },
    [`${id}Integration`]: {
      Type: 'AWS::ApiGatewayV2::Integration',
      Properties: {
        IntegrationType: 'AWS_PROXY',
        IntegrationUri: id === 'Http' ? arnOf('routes') : { 'Fn::Sub': uri },
        PayloadFormatVersion: id === 'Http' ? '2.0' : undefined,
      },
    },
  };
  options.routes?.forEach((RouteKey, index) => {
    const Target = { 'Fn::Join': ['/', ['integrations', { Ref: `${id}Integration` }]] };
    resources[`${id}Route${index}`] = {
      Type: 'AWS::ApiGatewayV2::Route',
      Properties: { ApiId, RouteKey, Target },
    };
    if (options.unpermitted?.includes(RouteKey)) return;
    const source = `\${${id}}/*${RouteKey.replace(/^\w+ /, '/*')}`;
    resources[`${id}Permission${index}`] = {
      Type: 'AWS::Lambda::Permission',
      Properties: {
        Action: 'lambda:InvokeFunction',
        FunctionName: arnOf('routes'),
        Principal: 'apigateway.amazonaws.com',
        SourceArn: {
          'Fn::Sub': `arn:aws:execute-api:\${AWS::Region}:\${AWS::AccountId}:${source}`,
        },
      },
    };
  });
  return resources;
}

/** An API's address as CDK writes it. */
export function apiAddress(scheme: string, id: string, path = ''): object {
  return {
    'Fn::Sub': `${scheme}://\${${id}}.execute-api.\${AWS::Region}.\${AWS::URLSuffix}${path}`,
  };
}
