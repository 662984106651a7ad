/* A subsystem declares its tracepoints in a header of its own. */
void __SCT__tp_func_port_seen(void *data, void *port);
