# SPDX-License-Identifier: GPL-2.0-or-later
openapi: 3.1.0
info:
  title: lbhoad
  version: "1"
  description: >-
    What the scheduler sees. Times are seconds since the epoch, ages are
    seconds, and shares are from 0 to 1. Every listed key of an answer is
    present, and null where it does not apply. Keys may be added within a
    version. Texts come from users: show them as text.
security: [{token: []}]

paths:
  /api/v1/site:
    get:
      summary: The cluster, and whose token this is
      security: [{}, {token: []}]
      responses:
        "200":
          description: With a token, Slurm has just accepted it
          content: {application/json: {schema: {$ref: "#/components/schemas/Site"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/nodes:
    get:
      summary: Every node, as in `lbhoa nodes --json`
      description: Under PrivateData=nodes it needs a token to which Slurm shows nodes.
      security: [{}, {token: []}]
      responses:
        "200":
          description: The controller's table, read at most once a second
          content: {application/json: {schema: {$ref: "#/components/schemas/Nodes"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/nodes/{name}/week:
    get:
      summary: A node's load from outside Slurm, by hour of the week
      description: Under PrivateData=nodes it needs a token to which Slurm shows nodes.
      security: [{}, {token: []}]
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200":
          description: The week
          content: {application/json: {schema: {$ref: "#/components/schemas/Week"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/apps:
    get:
      summary: The catalogue, as in `lbhoa app list --json`
      responses:
        "200":
          description: By name, then latest first; without retired versions
          content: {application/json: {schema: {$ref: "#/components/schemas/Apps"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/apps/{name}:
    get:
      summary: An application's latest healthy version, or else its latest
      parameters: [{$ref: "#/components/parameters/name"}]
      responses:
        "200": {$ref: "#/components/responses/App"}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/apps/{name}/{version}:
    get:
      summary: One version of an application
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: version, in: path, required: true, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/App"}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/jobs:
    get:
      summary: The jobs of the token's user that slurmctld still has
      description: This has slurmrestd list the whole queue. Ask every 10 s at most.
      responses:
        "200":
          description: The latest 1,000 records, latest first
          content: {application/json: {schema: {$ref: "#/components/schemas/Jobs"}}}
        default: {$ref: "#/components/responses/Refusal"}
    post:
      summary: Runs an application, by submitting it to slurmrestd with the token
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}
      responses:
        "201":
          description: Submitted
          content: {application/json: {schema: {$ref: "#/components/schemas/Submitted"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/jobs/{id}:
    get:
      summary: A job, or an array's records, with what `lbhoa why` says of each
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200":
          description: Up to 1,000 records, pending ones first and then by index
          content: {application/json: {schema: {$ref: "#/components/schemas/Jobs"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/jobs/{id}/plan:
    get:
      summary: An array's first plan, beside what then ran
      parameters: [{$ref: "#/components/parameters/id"}]
      responses:
        "200":
          description: The plan of the array that this job is or belongs to
          content: {application/json: {schema: {$ref: "#/components/schemas/Plan"}}}
        default: {$ref: "#/components/responses/Refusal"}

  /api/v1/openapi.yaml:
    get:
      summary: This file
      security: []
      responses:
        "200": {description: This file, content: {application/yaml: {}}}

  /metrics:
    get:
      summary: Figures for Prometheus
      description: Under PrivateData=nodes those of nodes need a token to which Slurm shows nodes.
      security: [{}, {token: []}]
      responses:
        "200": {description: Prometheus's text format, content: {text/plain: {}}}
        default: {$ref: "#/components/responses/Refusal"}

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      bearerFormat: JWT
      description: What `scontrol token` prints, with or without `SLURM_JWT=`.

  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
    id:
      name: id
      in: path
      required: true
      description: A job or whole array (12), a task (12_3) or a component (12+1)
      schema: {type: string}

  responses:
    App:
      description: As in `lbhoa app show --json`
      content:
        application/json:
          schema:
            type: object
            properties:
              version: {const: 1}
              app: {$ref: "#/components/schemas/App"}
    Refusal:
      description: |
        - 400: a bad request or parameter, or a job that Slurm refuses
        - 401: no token, or one that Slurm does not accept
        - 403: hidden by PrivateData=nodes, or sent by another site's page
        - 404: there is no such thing, or Slurm does not show it to this token
        - 405, 411, 413, 415: the wrong method, length or content type
        - 421: a Host that is not known
        - 502: slurmrestd or slurmctld does not answer
        - 503: not set up, not there yet, stale or too busy
      content:
        application/json:
          schema:
            type: object
            properties:
              version: {const: 1}
              error: {type: string, description: "The cause, for people"}

  schemas:
    Site:
      type: object
      properties:
        version: {const: 1}
        cluster: {type: string}
        now: {type: number, description: The controller's clock}
        tokens: {type: boolean, description: Whether lbhoa.conf names a slurmrestd}
        private_nodes: {type: boolean}
        user: {type: [string, "null"]}
        home: {type: [string, "null"], description: Where the user's jobs run by default}

    Nodes:
      type: object
      properties:
        version: {const: 1}
        written: {type: number}
        mode: {enum: [enforce, advise]}
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}

    Node:
      type: object
      properties:
        name: {type: string}
        asleep: {type: boolean}
        offline: {type: boolean, description: "Down, drained or failing in Slurm"}
        slow: {type: boolean}
        cpus: {type: integer}
        allowed_cpus: {type: integer, description: How many Slurm may hold under this load}
        held_cpus: {type: integer}
        jobs: {type: integer}
        busy: {$ref: "#/components/schemas/Figure"}
        available_mb: {$ref: "#/components/schemas/Figure"}
        network_used: {$ref: "#/components/schemas/Figure"}
        speed: {$ref: "#/components/schemas/Figure"}
        bandwidth_bps: {$ref: "#/components/schemas/Figure"}
        watts: {$ref: "#/components/schemas/Figure"}
        file_bps: {$ref: "#/components/schemas/Figure"}
        effective_speed: {type: number}
        class: {enum: [light, medium, heavy]}
        network_class: {enum: [light, medium, heavy]}
        next_rise:
          type: [object, "null"]
          properties: {at: {type: number}, busy: {type: number}}

    Figure:
      type: [object, "null"]
      description: Only watts and file_bps can be null. With a null source, the value is a default.
      properties:
        value: {type: number}
        source: {$ref: "#/components/schemas/Source"}
        age: {type: [number, "null"]}

    Source:
      enum: [agent, calendar, slurm, accounting, week, config, allocations, history, slowdown, null]

    Week:
      type: object
      properties:
        version: {const: 1}
        node: {type: string}
        hour: {type: integer, description: The position of the present hour}
        measured:
          $ref: "#/components/schemas/Hours"
          description: The last 7 days by its agent; positions after `hour` are last week's
        learned: {$ref: "#/components/schemas/Hours", description: What past weeks suggest}
        calendar: {$ref: "#/components/schemas/Hours", description: This week's means by `Busy=`}

    Hours:
      type: array
      description: Shares of the CPUs, from Monday 00:00 on the controller's clock
      minItems: 168
      maxItems: 168
      items: {type: [number, "null"]}

    Apps:
      type: object
      properties:
        version: {const: 1}
        apps: {type: array, items: {$ref: "#/components/schemas/App"}}

    App:
      type: object
      properties:
        name: {type: string}
        version: {type: string}
        description: {type: string}
        homepage: {type: [string, "null"]}
        checksum: {type: [string, "null"]}
        type: {enum: [cpu, parallel, mem, net, null]}
        command: {type: string}
        parameters: {type: array, items: {$ref: "#/components/schemas/Parameter"}}
        publisher: {type: string}
        published: {type: number}
        retired: {type: boolean}
        deployed: {type: integer, description: Nodes}
        healthy: {type: integer, description: Nodes}
        path_dir: {type: string}
        deployments:
          type: array
          description: Left out of the list of applications
          x-optional: true
          items: {$ref: "#/components/schemas/Deployment"}

    Parameter:
      type: object
      properties:
        name: {type: string}
        description: {type: string}
        type: {enum: [text, file, integer, number, choice, flag]}
        required: {type: boolean}
        default: {type: [string, "null"]}
        min: {type: [number, "null"]}
        max: {type: [number, "null"]}
        choices: {type: [array, "null"], items: {type: string}}
        option: {type: [string, "null"]}

    Deployment:
      type: object
      properties:
        deployer: {type: string}
        deployer_uid: {type: integer}
        path: {type: string}
        probe: {type: [string, "null"]}
        own_build: {type: boolean}
        health:
          type: array
          items:
            type: object
            properties:
              state: {enum: [healthy, unprobed, failing, silent, absent, retired]}
              count: {type: integer}
              nodes: {type: [string, "null"], description: Null where PrivateData hides them}
              cause: {type: [string, "null"]}

    Run:
      type: object
      required: [app]
      additionalProperties: false
      description: What is left out, null or empty gets the default.
      properties:
        app: {type: string, description: NAME or NAME/VERSION}
        parameters:
          type: [object, "null"]
          description: By name. A flag is "yes" or "no".
          additionalProperties: {type: string}
        directory: {type: [string, "null"], description: An absolute path; by default the user's home}
        partition: {type: [string, "null"]}
        account: {type: [string, "null"]}
        cpus: {type: [integer, "null"], minimum: 1}
        memory_mb: {type: [integer, "null"], minimum: 1}
        minutes: {type: [integer, "null"], minimum: 1, description: The time limit}

    Submitted:
      type: object
      properties:
        version: {const: 1}
        job_id: {type: integer}

    Jobs:
      type: object
      properties:
        version: {const: 1}
        total: {type: integer, description: "Records, listed or not"}
        jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}

    Job:
      type: object
      description: The keys of `lbhoa why --json`, and more.
      properties:
        id: {type: string, description: "Like 12, 12_3, 12+1 or 12_[4-9]"}
        job_id: {type: integer}
        array_id: {type: [integer, "null"]}
        name: {type: [string, "null"]}
        user: {type: [string, "null"]}
        state: {type: string, description: Slurm's word for it}
        ended: {type: boolean}
        exit_code: {type: [integer, "null"], description: Null until it ends; 128 plus a signal}
        nodes: {type: [string, "null"]}
        partition: {type: [string, "null"]}
        comment: {type: [string, "null"]}
        directory: {type: [string, "null"]}
        output: {type: [string, "null"], description: The file of its standard output}
        submit: {type: number}
        start: {type: [number, "null"]}
        end: {type: [number, "null"]}
        why:
          type: array
          description: The rows of `lbhoa why`. An empty title continues the row above.
          items:
            type: object
            properties: {title: {type: string}, text: {type: string}}
        from: {const: slurmctld}
        placed: {enum: [type, plan, move, topology, stock, capped, despite_load, null]}
        advice: {type: boolean}
        type: {type: [string, "null"]}
        origin: {type: [string, "null"]}
        problem: {type: [string, "null"]}
        chosen: {type: [object, "null"]}
        runner_up: {type: [object, "null"]}
        held_by_load: {type: boolean}
        waits_for_app: {type: [string, "null"]}
        hold: {type: [object, "null"]}
        load: {type: [object, "null"]}
        move: {type: [object, "null"]}
        reason: {type: [string, "null"]}
        expected_start: {type: [number, "null"]}
        plan: {type: [string, "null"]}
        note: {type: [string, "null"]}

    Plan:
      type: object
      properties:
        version: {const: 1}
        array_id: {type: integer}
        now: {type: number, description: The controller's clock}
        planned_at: {type: number}
        enforced: {type: boolean}
        timed: {type: boolean, description: "If not, the planned times are only in proportion"}
        predicted_end: {type: [number, "null"]}
        ended: {type: [number, "null"], description: When its last task did}
        total: {type: integer, description: "Tasks; the 1,000 planned to start first are listed"}
        tasks:
          type: array
          items:
            type: object
            properties:
              index: {type: integer}
              planned: {$ref: "#/components/schemas/Stay"}
              ran: {$ref: "#/components/schemas/Stay"}
              failed: {type: boolean}

    Stay:
      type: [object, "null"]
      properties:
        node: {type: string}
        start: {type: [number, "null"]}
        end: {type: [number, "null"], description: Null while it runs}
