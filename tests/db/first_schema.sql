-- A dump of a database as version 0.1.0 wrote it. Never regenerate it: later versions must go on opening it.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE event (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	run_id VARCHAR NOT NULL, 
	kind VARCHAR NOT NULL, 
	data VARCHAR NOT NULL, 
	FOREIGN KEY(run_id) REFERENCES run (id) ON DELETE CASCADE
);
INSERT INTO "event" VALUES(1,'67019df978d6','run_started','{"at":1789999997.5,"kind":"run_started","task":"Text Zoë Okonkwo","cloud_task":"Text <PERSON_1>","serial":"demo","mode":"auto","planner":"planner-1","recorded":false,"demo":false,"hold":false}');
INSERT INTO "event" VALUES(2,'67019df978d6','values_hidden','{"at":1789999997.6,"kind":"values_hidden","placeholders":[{"token":"<PERSON_1>","value":"Zoë Okonkwo","reason":"a name","origin":"task","released":false}]}');
INSERT INTO "event" VALUES(3,'67019df978d6','screen_seen','{"at":1789999997.7,"kind":"screen_seen","frame":"f0","width":1080,"height":2400,"package":"org.example.chat","secure":false}');
INSERT INTO "event" VALUES(4,'67019df978d6','screen_described','{"at":1789999997.8,"kind":"screen_described","frame":"f0","text":"Screen: Chats"}');
INSERT INTO "event" VALUES(5,'67019df978d6','request_sent','{"at":1789999997.9,"kind":"request_sent","request":"42828797d2b7","purpose":"plan","destination":"https://cloud.example/v1","body":"{\"model\": \"planner-1\", \"messages\": [{\"role\": \"system\", \"content\": \"You plan for a phone.\"}, {\"role\": \"user\", \"content\": \"Task: Text <PERSON_1>\\nScreen: Chats\"}]}"}');
INSERT INTO "event" VALUES(6,'67019df978d6','reply_received','{"at":1789999998.0,"kind":"reply_received","request":"42828797d2b7","status":200,"body":"{\"choices\": [{\"message\": {\"role\": \"assistant\", \"content\": \"{\\\"thought\\\":\\\"Find the chat\\\",\\\"goals\\\":[{\\\"goal\\\":\\\"Write\\\",\\\"thought\\\":\\\"\\\",\\\"steps\\\":[{\\\"action\\\":\\\"tap\\\",\\\"target\\\":{\\\"say\\\":\\\"the chat list\\\",\\\"labels\\\":[],\\\"role\\\":null,\\\"near\\\":null,\\\"side\\\":null,\\\"nth\\\":null},\\\"text\\\":null,\\\"direction\\\":null,\\\"seconds\\\":null,\\\"expect\\\":{\\\"say\\\":\\\"the chat list is open\\\",\\\"checks\\\":[]},\\\"skip\\\":false}]}]}\"}}]}","tokens":900,"tokens_estimated":false}');
INSERT INTO "event" VALUES(7,'67019df978d6','plan_proposed','{"at":1789999998.1,"kind":"plan_proposed","version":1,"plan":{"thought":"Find the chat","goals":[{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"the chat list","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"the chat list is open","checks":[]},"skip":false}]}]},"author":"planner","finished":0,"failure":null}');
INSERT INTO "event" VALUES(8,'67019df978d6','plan_adopted','{"at":1789999998.2,"kind":"plan_adopted","version":1}');
INSERT INTO "event" VALUES(9,'67019df978d6','step_started','{"at":1789999998.3,"kind":"step_started","step":0,"frame":"f0"}');
INSERT INTO "event" VALUES(10,'67019df978d6','target_sought','{"at":1789999998.4,"kind":"target_sought","step":0,"frame":"f0","location":{"by":"tree","evidence":"a row says Zoë Okonkwo","model":null,"point":[540,500],"box":[0,400,1080,600],"text":"","ambiguous":false}}');
INSERT INTO "event" VALUES(11,'67019df978d6','action_started','{"at":1789999998.5,"kind":"action_started","step":0,"action":"tap","allowed_because":"it is not a risky action","risk":null}');
INSERT INTO "event" VALUES(12,'67019df978d6','screen_seen','{"at":1789999998.6,"kind":"screen_seen","frame":"f1","width":1080,"height":2400,"package":"org.example.chat","secure":false}');
INSERT INTO "event" VALUES(13,'67019df978d6','step_judged','{"at":1789999998.7,"kind":"step_judged","step":0,"frame":"f1","judgement":{"by":"tree","evidence":"the title is Zoë Okonkwo","model":null,"verdict":"fail","failed_check":null,"probability":null},"reason":"","skipped":false}');
INSERT INTO "event" VALUES(14,'67019df978d6','screen_described','{"at":1789999998.8,"kind":"screen_described","frame":"f1","text":"Screen: Search"}');
INSERT INTO "event" VALUES(15,'67019df978d6','request_sent','{"at":1789999998.9,"kind":"request_sent","request":"ae91ed985290","purpose":"replan","destination":"https://cloud.example/v1","body":"{\"model\": \"planner-1\", \"messages\": [{\"role\": \"system\", \"content\": \"You plan for a phone.\"}, {\"role\": \"user\", \"content\": \"It failed.\\nScreen: Search\"}]}"}');
INSERT INTO "event" VALUES(16,'67019df978d6','reply_received','{"at":1789999999.0,"kind":"reply_received","request":"ae91ed985290","status":200,"body":"{\"choices\": [{\"message\": {\"role\": \"assistant\", \"content\": \"{\\\"thought\\\":\\\"Find the chat\\\",\\\"goals\\\":[{\\\"goal\\\":\\\"Write\\\",\\\"thought\\\":\\\"\\\",\\\"steps\\\":[{\\\"action\\\":\\\"tap\\\",\\\"target\\\":{\\\"say\\\":\\\"<PERSON_1>\\\",\\\"labels\\\":[],\\\"role\\\":null,\\\"near\\\":null,\\\"side\\\":null,\\\"nth\\\":null},\\\"text\\\":null,\\\"direction\\\":null,\\\"seconds\\\":null,\\\"expect\\\":{\\\"say\\\":\\\"<PERSON_1> is open\\\",\\\"checks\\\":[]},\\\"skip\\\":false}]}]}\"}}]}","tokens":900,"tokens_estimated":false}');
INSERT INTO "event" VALUES(17,'67019df978d6','plan_proposed','{"at":1789999999.1,"kind":"plan_proposed","version":2,"plan":{"thought":"Find the chat","goals":[{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"the chat list","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"the chat list is open","checks":[]},"skip":false}]},{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"<PERSON_1>","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"<PERSON_1> is open","checks":[]},"skip":false}]}]},"author":"planner","finished":1,"failure":"It failed."}');
INSERT INTO "event" VALUES(18,'67019df978d6','question_asked','{"at":1789999999.2,"kind":"question_asked","question":"d50be83f1ade","topic":"replan","message":"Run the new plan?","choices":["approve","reject"],"step":null,"detail":""}');
INSERT INTO "event" VALUES(19,'67019df978d6','question_answered','{"at":1789999999.3,"kind":"question_answered","question":"d50be83f1ade","choice":"approve","text":""}');
INSERT INTO "event" VALUES(20,'67019df978d6','plan_adopted','{"at":1789999999.4,"kind":"plan_adopted","version":2}');
INSERT INTO "event" VALUES(21,'67019df978d6','step_started','{"at":1789999999.5,"kind":"step_started","step":1,"frame":"f1"}');
INSERT INTO "event" VALUES(22,'67019df978d6','target_sought','{"at":1789999999.6,"kind":"target_sought","step":1,"frame":"f1","location":{"by":"tree","evidence":"a row says Zoë Okonkwo","model":null,"point":[540,500],"box":[0,400,1080,600],"text":"","ambiguous":false}}');
INSERT INTO "event" VALUES(23,'67019df978d6','action_started','{"at":1789999999.7,"kind":"action_started","step":1,"action":"tap","allowed_because":"it is not a risky action","risk":null}');
INSERT INTO "event" VALUES(24,'67019df978d6','screen_seen','{"at":1789999999.8,"kind":"screen_seen","frame":"f2","width":1080,"height":2400,"package":"org.example.chat","secure":false}');
INSERT INTO "event" VALUES(25,'67019df978d6','step_judged','{"at":1789999999.9,"kind":"step_judged","step":1,"frame":"f2","judgement":{"by":"tree","evidence":"the title is Zoë Okonkwo","model":null,"verdict":"pass","failed_check":null,"probability":null},"reason":"","skipped":false}');
INSERT INTO "event" VALUES(26,'67019df978d6','run_ended','{"at":1790000000.0,"kind":"run_ended","status":"succeeded","reason":"The last expectation holds.","answer":null}');
CREATE TABLE ledger (
	number INTEGER NOT NULL, 
	at FLOAT NOT NULL, 
	kind VARCHAR NOT NULL, 
	run_id VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	event_id INTEGER, 
	digest VARCHAR, 
	hash VARCHAR NOT NULL, 
	PRIMARY KEY (number)
);
INSERT INTO "ledger" VALUES(1,1.79887870140255022046e+09,'request_sent','67019df978d6','',5,'059d1c7c8e46b8df32ef2766da16fc79bae8f33b88119aac29fbc1412719407c','576e1bd341d8f069f947778c505b387013241a861ecfcd0aa1d2a52bd39ed89b');
INSERT INTO "ledger" VALUES(2,1.79887870141709518435e+09,'reply_received','67019df978d6','',6,'70e8ebbe9bc74b761471c8ba97ce533327b42814ffd4cd2edd2f454054c09d70','72b6f4593dbd90dd759ded5d9a79381798a010bc3b1570d625052addfdbdd8cd');
INSERT INTO "ledger" VALUES(3,1.798878701441829443e+09,'request_sent','67019df978d6','',15,'30be5d593e9cdf58d68d259e589a2a74fdc72f30140213211a7739339bfc4db2','81fcc96e8b8c17890e1b4c2fe14f74e4ea9e40a2491963c147b80c3b3d738694');
INSERT INTO "ledger" VALUES(4,1.79887870145455622673e+09,'reply_received','67019df978d6','',16,'40dfe73c2fa49f1fe7ee0100f9fd7faa769eda9e3fa571e0c9382b6289793385','c25bf5aed0015dc605a2807b5a8d7f87c49c41e6e11eafc269e4e10aaf2d17bf');
CREATE TABLE ledger_head (
	id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledger_head" VALUES(1,4,'c25bf5aed0015dc605a2807b5a8d7f87c49c41e6e11eafc269e4e10aaf2d17bf');
CREATE TABLE routine (
	owner VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	task VARCHAR NOT NULL, 
	data VARCHAR NOT NULL, 
	saved_at FLOAT NOT NULL, 
	PRIMARY KEY (owner, id)
);
INSERT INTO "routine" VALUES('','81537d66b671','Text <PERSON_1>','{"id":"81537d66b671","task":"Text <PERSON_1>","plan":{"thought":"Find the chat","goals":[{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"<PERSON_1>","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"<PERSON_1> is open","checks":[]},"skip":false}]}]},"caveat":null,"starts_in":null,"demo":false}',1.79887870147997546189e+09);
CREATE TABLE run (
	id VARCHAR NOT NULL, 
	owner VARCHAR NOT NULL, 
	status VARCHAR NOT NULL, 
	task VARCHAR NOT NULL, 
	serial VARCHAR NOT NULL, 
	started_at FLOAT NOT NULL, 
	ended_at FLOAT, 
	answer VARCHAR, 
	steps INTEGER NOT NULL, 
	cloud_calls INTEGER NOT NULL, 
	bytes_sent INTEGER NOT NULL, 
	tokens INTEGER NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "run" VALUES('67019df978d6','','succeeded','Text Zoë Okonkwo','demo',1789999997.5,1790000000.0,NULL,2,2,312,1800);
CREATE INDEX run_by_owner ON run (owner, started_at);
CREATE INDEX run_by_status ON run (status);
CREATE INDEX event_by_run ON event (run_id);
CREATE INDEX event_by_kind ON event (kind);
CREATE UNIQUE INDEX routine_by_task ON routine (owner, task);
CREATE VIEW plan_version AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.version') AS "version", json_extract(data, '$.author') AS "author", json_extract(data, '$.finished') AS "finished", json_extract(data, '$.failure') AS "failure", json_extract(data, '$.plan') AS "plan" FROM event WHERE kind = 'plan_proposed';
CREATE VIEW step AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.step') AS "step", json_extract(data, '$.action') AS "action", json_extract(data, '$.allowed_because') AS "allowed_because", json_extract(data, '$.risk') AS "risk" FROM event WHERE kind = 'action_started';
CREATE VIEW frame AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.frame') AS "frame", json_extract(data, '$.package') AS "package", json_extract(data, '$.width') AS "width", json_extract(data, '$.height') AS "height", json_extract(data, '$.secure') AS "secure" FROM event WHERE kind = 'screen_seen';
CREATE VIEW verdict AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.step') AS "step", json_extract(data, '$.frame') AS "frame", json_extract(data, '$.judgement.verdict') AS "verdict", json_extract(data, '$.judgement.by') AS "by", json_extract(data, '$.judgement.evidence') AS "evidence", json_extract(data, '$.skipped') AS "skipped" FROM event WHERE kind = 'step_judged';
CREATE VIEW request AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.request') AS "request", json_extract(data, '$.purpose') AS "purpose", json_extract(data, '$.destination') AS "destination", json_extract(data, '$.body') AS "body" FROM event WHERE kind = 'request_sent';
CREATE VIEW reply AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.request') AS "request", json_extract(data, '$.status') AS "status", json_extract(data, '$.tokens') AS "tokens", json_extract(data, '$.tokens_estimated') AS "tokens_estimated", json_extract(data, '$.body') AS "body" FROM event WHERE kind = 'reply_received';
CREATE VIEW question AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.question') AS "question", json_extract(data, '$.topic') AS "topic", json_extract(data, '$.step') AS "step", json_extract(data, '$.message') AS "message" FROM event WHERE kind = 'question_asked';
CREATE VIEW decision AS SELECT id, run_id, json_extract(data, '$.at') AS "at", json_extract(data, '$.question') AS "question", json_extract(data, '$.choice') AS "choice", json_extract(data, '$.text') AS "text" FROM event WHERE kind = 'question_answered';
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('event',26);
COMMIT;
