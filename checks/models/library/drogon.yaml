# Drogon's database clients. A transaction is a client too, but it has its
# connection already, so only what a factory made is `pooled`.
sealed: ["drogon::orm::{DbClient,Transaction}"]
models:
  - calls: ["drogon::orm::DbClient::new{Pg,Mysql,Sqlite3}Client"]
    do: let client = new(); client->pooled = 1; client->count = arg1; resources(client->count); own(result, client, 0)
  - calls: [drogon::orm::DbClient::setTimeout]
    do: this.timed = 1
  - define: drogon_take(&client)
    do: if (!client.timed) acquire(client.count, 1); else { pause(); if (!try_acquire(client.count, 1)) throw; }
  - calls: [drogon::orm::DbClient::execSqlSync]
    do: if (certainly(this.pooled)) { drogon_take(this); release(this.count, 1); }
  - calls: [drogon::orm::DbClient::newTransaction]
    do: >
      if (!certainly(this.pooled)) return;
      drogon_take(this);
      let transaction = template_argument(result, 0); transaction->pooled = 0; transaction->client = &this;
      own(result, transaction, 0)
  - calls: ["drogon::orm::Transaction::(destroy)"]
    do: release(this.client->count, 1)
  - calls: ["drogon::orm::{DbClient,Transaction}::*"]
    do: ""
