openapi: 3.1.0
info:
  title: homing admin API
  version: "1"
  description: |
    The admin port of homing-server, and the result that the server posts to your backend.

    Without the setting `admin.token`, only the routes that need no token exist, and errors are plain
    text. With it, an unknown path gives 404, a wrong method 405, and a request over 64 KiB 413, each
    with an `Error`. Every GET also answers HEAD. Objects may gain keys in later releases.
servers:
  - url: http://127.0.0.1:7778
security:
  - adminToken: []

paths:
  /healthz:
    get:
      operationId: getHealth
      summary: Whether every room and thread is ticking
      security: []
      responses:
        "200": {$ref: "#/components/responses/ProbePassed"}
        "503": {$ref: "#/components/responses/ProbeFailed"}

  /readyz:
    get:
      operationId: getReadiness
      summary: Whether the server takes players
      security: []
      responses:
        "200": {$ref: "#/components/responses/ProbePassed"}
        "503": {$ref: "#/components/responses/ProbeFailed"}

  /metrics:
    get:
      operationId: getMetrics
      summary: Metrics for Prometheus
      security: []
      responses:
        "200":
          description: The text format, version 0.0.4.
          content:
            text/plain:
              schema: {type: string}

  /rooms:
    get:
      operationId: listRooms
      summary: List the open rooms
      security: []
      responses:
        "200":
          description: The rooms by name, as they were up to 250 ms ago.
          content:
            application/json:
              schema:
                type: array
                items: {$ref: "#/components/schemas/RoomSummary"}
    post:
      operationId: openRoom
      summary: Open a room
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/NewRoom"}
      responses:
        "201":
          description: The room is open, and players may join it.
          headers:
            Location:
              description: The room's path.
              schema: {type: string}
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Room"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "409":
          description: "`room_exists`: a room of that name is open, and is unchanged."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Error"}
        "413":
          description: "`too_large`: the request is over 64 KiB."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Error"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /rooms/{name}:
    parameters:
      - $ref: "#/components/parameters/RoomName"
    get:
      operationId: getRoom
      summary: Read a room, with its players and properties
      responses:
        "200":
          description: The room as it is now.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Room"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}
    delete:
      operationId: closeRoom
      summary: Close a room, and disconnect its clients
      responses:
        "200":
          description: The room is closed.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Closed"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /rooms/{name}/players/{ship}:
    parameters:
      - $ref: "#/components/parameters/RoomName"
      - name: ship
        in: path
        required: true
        description: A player's `ship`, from the room.
        schema: {type: integer, minimum: 0, maximum: 4294967295}
    delete:
      operationId: kickPlayer
      summary: Kick a player
      responses:
        "200":
          description: The player's session has ended, and cannot be resumed.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Kicked"}
        "400": {$ref: "#/components/responses/BadRequest"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "404": {$ref: "#/components/responses/NotFound"}
        "503": {$ref: "#/components/responses/Unavailable"}

  /reload:
    post:
      operationId: reload
      summary: Read the settings and scripts again
      responses:
        "200":
          description: Rooms that open from now on use what was read.
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Reloaded"}
        "400":
          description: "`bad_settings`: nothing has changed, and the message says which file is bad."
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Error"}
        "401": {$ref: "#/components/responses/Unauthorized"}
        "503": {$ref: "#/components/responses/Unavailable"}

webhooks:
  result:
    post:
      operationId: takeResult
      summary: A match has finished
      description: Posted to `results.url` until it is accepted, so it may arrive more than once.
      security:
        - resultsToken: []
        - {}
      parameters:
        - name: Idempotency-Key
          in: header
          required: true
          description: The result's `id`.
          schema: {type: string}
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Result"}
      responses:
        2XX:
          description: Accepted. Answer a result that you already have in the same way.
        default:
          description: It will be posted again. A redirect is not followed.

components:
  securitySchemes:
    adminToken: {type: http, scheme: bearer, description: The setting `admin.token`.}
    resultsToken: {type: http, scheme: bearer, description: The setting `results.token`.}

  parameters:
    RoomName:
      name: name
      in: path
      required: true
      description: The room's name, as percent-encoded UTF-8.
      schema: {type: string}

  responses:
    ProbePassed:
      description: All is well.
      content:
        text/plain:
          schema: {type: string, enum: ["ok\n"]}
    ProbeFailed:
      description: The reason.
      content:
        text/plain:
          schema: {type: string, enum: ["not ticking\n", "draining\n", "full\n"]}
    BadRequest:
      description: "`bad_path`, `bad_json`, `bad_body`, `bad_name` or `unknown_mode`."
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Unauthorized:
      description: "`unauthorized`: the token is missing or wrong."
      headers:
        WWW-Authenticate:
          schema: {type: string}
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    NotFound:
      description: "`no_such_room` or `no_such_player`."
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}
    Unavailable:
      description: "`too_many_rooms` or `shutting_down`; or `timed_out`, when it may yet be done."
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Error"}

  schemas:
    NewRoom:
      type: object
      required: [name]
      additionalProperties: false
      properties:
        name: {type: string, minLength: 1, description: At most 256 bytes of printable text.}
        mode: {type: [string, "null"], description: "A key of `[modes]`. Without one, the default."}

    RoomSummary:
      type: object
      required: [name, mode, tick, players, spectators, dropped, ships, missiles]
      properties:
        name: {type: string}
        mode: {type: string}
        tick: {type: integer, format: int64}
        players: {type: integer, description: With those that have dropped.}
        spectators: {type: integer}
        dropped: {type: integer, description: Clients that have lost their connection and may resume.}
        ships: {type: integer}
        missiles: {type: integer}

    Room:
      type: object
      required: [name, mode, tick, players, spectators, dropped, ships, missiles, finished, properties]
      properties:
        name: {type: string}
        mode: {type: string}
        tick: {type: integer, format: int64}
        players:
          type: array
          items: {$ref: "#/components/schemas/Player"}
        spectators: {type: integer}
        dropped: {type: integer}
        ships: {type: integer}
        missiles: {type: integer}
        finished: {type: boolean, description: The rules have finished the match.}
        properties:
          type: object
          description: Those that the rules have set on the room.
          additionalProperties: {type: [boolean, number, string]}

    Player:
      type: object
      required: [ship, name, sub, team, score, alive, connected]
      properties:
        ship: {type: integer, format: int64}
        name: {type: string}
        sub: {type: [string, "null"], description: From the player's token.}
        team: {type: [string, "null"]}
        score: {type: integer}
        alive: {type: boolean}
        connected: {type: boolean, description: False while the player has dropped and may resume.}

    Closed:
      type: object
      required: [closed]
      properties:
        closed: {type: string, description: The room's name.}

    Kicked:
      type: object
      required: [kicked]
      properties:
        kicked: {type: integer, format: int64, description: The ship.}

    Reloaded:
      type: object
      required: [reloaded]
      properties:
        reloaded: {type: boolean}

    Error:
      type: object
      required: [error]
      properties:
        error: {$ref: "#/components/schemas/ErrorDetail"}

    ErrorDetail:
      type: object
      required: [code, message]
      properties:
        code:
          type: string
          enum: [bad_request, bad_path, bad_json, bad_body, bad_name, unknown_mode, bad_settings,
                 unauthorized, no_such_route, no_such_room, no_such_player, bad_method, room_exists,
                 too_large, internal_error, too_many_rooms, shutting_down, timed_out]
        message: {type: string, description: For a person. Its wording may change.}

    Result:
      type: object
      required: [id, room, mode, finished_at, players, result]
      properties:
        id: {type: string, format: uuid, description: The same on every try.}
        room: {type: string}
        mode: {type: string}
        finished_at: {type: string, format: date-time}
        players:
          type: array
          description: Those in the room when the match finished.
          items: {$ref: "#/components/schemas/PlayerResult"}
        result:
          description: What the rules gave to `finish`. Nothing, or an empty table, is `{}`.

    PlayerResult:
      type: object
      required: [name, score, team, sub]
      properties:
        name: {type: string}
        score: {type: integer}
        team: {type: [string, "null"]}
        sub: {type: [string, "null"], description: From the player's token.}
