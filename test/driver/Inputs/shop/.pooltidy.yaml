version: 1
models:
  - calls: ["Pool::(construct)"]
    do: executor(this, arg0)
  - calls: [Pool::post]
    do: let task = pack(0); submit(this) { invoke(*task); }
  - calls: [Pool::drain]
    do: drain(this)
