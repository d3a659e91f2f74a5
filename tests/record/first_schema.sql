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
INSERT INTO "event" VALUES(1,'f8a4257d65a0','run_started','{"at":1789999997.5,"kind":"run_started","task":"Text Zoë Okonkwo","cloud_task":"Text <PERSON_1>","serial":"demo","mode":"auto","planner":"planner-1","recorded":false}');
INSERT INTO "event" VALUES(2,'f8a4257d65a0','values_hidden','{"at":1789999997.6,"kind":"values_hidden","placeholders":[{"token":"<PERSON_1>","value":"Zoë Okonkwo","reason":"a name","origin":"task","released":false}]}');
INSERT INTO "event" VALUES(3,'f8a4257d65a0','screen_seen','{"at":1789999997.7,"kind":"screen_seen","frame":"f0","width":1080,"height":2400,"package":"org.example.chat","secure":false}');
INSERT INTO "event" VALUES(4,'f8a4257d65a0','screen_described','{"at":1789999997.8,"kind":"screen_described","frame":"f0","text":"Screen: Chats"}');
INSERT INTO "event" VALUES(5,'f8a4257d65a0','request_sent','{"at":1789999997.9,"kind":"request_sent","request":"f1b456bc176b","purpose":"plan","destination":"https://cloud.example/v1","body":"{\"model\": \"planner-1\", \"messages\": [{\"role\": \"system\", \"content\": \"You plan for a phone.\"}, {\"role\": \"user\", \"content\": \"Task: Text <PERSON_1>\\nScreen: Chats\"}]}"}');
INSERT INTO "event" VALUES(6,'f8a4257d65a0','reply_received','{"at":1789999998.0,"kind":"reply_received","request":"f1b456bc176b","status":200,"body":"{\"choices\": [{\"message\": {\"role\": \"assistant\", \"content\": \"{\\\"thought\\\":\\\"Find the chat\\\",\\\"goals\\\":[{\\\"goal\\\":\\\"Write\\\",\\\"thought\\\":\\\"\\\",\\\"steps\\\":[{\\\"action\\\":\\\"tap\\\",\\\"target\\\":{\\\"say\\\":\\\"the chat list\\\",\\\"labels\\\":[],\\\"role\\\":null,\\\"near\\\":null,\\\"side\\\":null,\\\"nth\\\":null},\\\"text\\\":null,\\\"direction\\\":null,\\\"seconds\\\":null,\\\"expect\\\":{\\\"say\\\":\\\"the chat list is open\\\",\\\"checks\\\":[]},\\\"skip\\\":false}]}]}\"}}]}","tokens":900,"tokens_estimated":false}');
INSERT INTO "event" VALUES(7,'f8a4257d65a0','plan_proposed','{"at":1789999998.1,"kind":"plan_proposed","version":1,"plan":{"thought":"Find the chat","goals":[{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"the chat list","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"the chat list is open","checks":[]},"skip":false}]}]},"author":"planner","finished":0,"failure":null}');
INSERT INTO "event" VALUES(8,'f8a4257d65a0','plan_adopted','{"at":1789999998.2,"kind":"plan_adopted","version":1}');
INSERT INTO "event" VALUES(9,'f8a4257d65a0','step_started','{"at":1789999998.3,"kind":"step_started","step":0,"frame":"f0"}');
INSERT INTO "event" VALUES(10,'f8a4257d65a0','target_sought','{"at":1789999998.4,"kind":"target_sought","step":0,"frame":"f0","location":{"by":"tree","evidence":"a row says Zoë Okonkwo","model":null,"point":[540,500],"box":[0,400,1080,600],"text":"","ambiguous":false}}');
INSERT INTO "event" VALUES(11,'f8a4257d65a0','action_started','{"at":1789999998.5,"kind":"action_started","step":0,"action":"tap","allowed_because":"it is not a risky action","risk":null}');
INSERT INTO "event" VALUES(12,'f8a4257d65a0','screen_seen','{"at":1789999998.6,"kind":"screen_seen","frame":"f1","width":1080,"height":2400,"package":"org.example.chat","secure":false}');
INSERT INTO "event" VALUES(13,'f8a4257d65a0','step_judged','{"at":1789999998.7,"kind":"step_judged","step":0,"frame":"f1","judgement":{"by":"tree","evidence":"the title is Zoë Okonkwo","model":null,"verdict":"fail","failed_check":null,"probability":null},"reason":"","skipped":false}');
INSERT INTO "event" VALUES(14,'f8a4257d65a0','screen_described','{"at":1789999998.8,"kind":"screen_described","frame":"f1","text":"Screen: Search"}');
INSERT INTO "event" VALUES(15,'f8a4257d65a0','request_sent','{"at":1789999998.9,"kind":"request_sent","request":"d9b0068cfdf7","purpose":"replan","destination":"https://cloud.example/v1","body":"{\"model\": \"planner-1\", \"messages\": [{\"role\": \"system\", \"content\": \"You plan for a phone.\"}, {\"role\": \"user\", \"content\": \"It failed.\\nScreen: Search\"}]}"}');
INSERT INTO "event" VALUES(16,'f8a4257d65a0','reply_received','{"at":1789999999.0,"kind":"reply_received","request":"d9b0068cfdf7","status":200,"body":"{\"choices\": [{\"message\": {\"role\": \"assistant\", \"content\": \"{\\\"thought\\\":\\\"Find the chat\\\",\\\"goals\\\":[{\\\"goal\\\":\\\"Write\\\",\\\"thought\\\":\\\"\\\",\\\"steps\\\":[{\\\"action\\\":\\\"tap\\\",\\\"target\\\":{\\\"say\\\":\\\"<PERSON_1>\\\",\\\"labels\\\":[],\\\"role\\\":null,\\\"near\\\":null,\\\"side\\\":null,\\\"nth\\\":null},\\\"text\\\":null,\\\"direction\\\":null,\\\"seconds\\\":null,\\\"expect\\\":{\\\"say\\\":\\\"<PERSON_1> is open\\\",\\\"checks\\\":[]},\\\"skip\\\":false}]}]}\"}}]}","tokens":900,"tokens_estimated":false}');
INSERT INTO "event" VALUES(17,'f8a4257d65a0','plan_proposed','{"at":1789999999.1,"kind":"plan_proposed","version":2,"plan":{"thought":"Find the chat","goals":[{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"the chat list","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"the chat list is open","checks":[]},"skip":false}]},{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"<PERSON_1>","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"<PERSON_1> is open","checks":[]},"skip":false}]}]},"author":"planner","finished":1,"failure":"It failed."}');
INSERT INTO "event" VALUES(18,'f8a4257d65a0','question_asked','{"at":1789999999.2,"kind":"question_asked","question":"fd5e8350672e","topic":"replan","message":"Run the new plan?","choices":["approve","reject"],"step":null,"detail":""}');
INSERT INTO "event" VALUES(19,'f8a4257d65a0','question_answered','{"at":1789999999.3,"kind":"question_answered","question":"fd5e8350672e","choice":"approve","text":""}');
INSERT INTO "event" VALUES(20,'f8a4257d65a0','plan_adopted','{"at":1789999999.4,"kind":"plan_adopted","version":2}');
INSERT INTO "event" VALUES(21,'f8a4257d65a0','step_started','{"at":1789999999.5,"kind":"step_started","step":1,"frame":"f1"}');
INSERT INTO "event" VALUES(22,'f8a4257d65a0','target_sought','{"at":1789999999.6,"kind":"target_sought","step":1,"frame":"f1","location":{"by":"tree","evidence":"a row says Zoë Okonkwo","model":null,"point":[540,500],"box":[0,400,1080,600],"text":"","ambiguous":false}}');
INSERT INTO "event" VALUES(23,'f8a4257d65a0','action_started','{"at":1789999999.7,"kind":"action_started","step":1,"action":"tap","allowed_because":"it is not a risky action","risk":null}');
INSERT INTO "event" VALUES(24,'f8a4257d65a0','screen_seen','{"at":1789999999.8,"kind":"screen_seen","frame":"f2","width":1080,"height":2400,"package":"org.example.chat","secure":false}');
INSERT INTO "event" VALUES(25,'f8a4257d65a0','step_judged','{"at":1789999999.9,"kind":"step_judged","step":1,"frame":"f2","judgement":{"by":"tree","evidence":"the title is Zoë Okonkwo","model":null,"verdict":"pass","failed_check":null,"probability":null},"reason":"","skipped":false}');
INSERT INTO "event" VALUES(26,'f8a4257d65a0','run_ended','{"at":1790000000.0,"kind":"run_ended","status":"succeeded","reason":"The last expectation holds.","answer":null}');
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
INSERT INTO "ledger" VALUES(1,1.79887767766880083079e+09,'request_sent','f8a4257d65a0','',5,'1078afbaaeb6dfd2a32abc706b616f1fc0401aaa983e7af18a80a64c23cdebff','0ebb7cc7dfdd9f5d9f99805b67f93e71f7a30f4f381b7d16aab0d1ebe1d284ba');
INSERT INTO "ledger" VALUES(2,1.79887767767134904863e+09,'reply_received','f8a4257d65a0','',6,'1cf0897361151587845c9335d59334ae841ea185430e9cea2ec4596304246945','6546b241dcf79f36fd21b91349750f6414c644e08858bc92e5a31753549f8af8');
INSERT INTO "ledger" VALUES(3,1.79887767767591881754e+09,'request_sent','f8a4257d65a0','',15,'d4b59d299a7eae492a46f76e36799a49c3c7e10da8768c1f0806429b60f26277','c3fdb5685e705e2bf0dd3b0802f49370c8423daef35fd6e1fda3c9dfc8b6702c');
INSERT INTO "ledger" VALUES(4,1.79887767767734146114e+09,'reply_received','f8a4257d65a0','',16,'d44595b1b9dc814bc71765fa69d17d07bde9877253efce72410f5016e21d2cb1','859b0a68961a65b3c6cfa513d331f3cb4099f142729877710a309ed4834d5b50');
CREATE TABLE ledger_head (
	id INTEGER NOT NULL, 
	number INTEGER NOT NULL, 
	hash VARCHAR NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledger_head" VALUES(1,4,'859b0a68961a65b3c6cfa513d331f3cb4099f142729877710a309ed4834d5b50');
CREATE TABLE routine (
	owner VARCHAR NOT NULL, 
	id VARCHAR NOT NULL, 
	task VARCHAR NOT NULL, 
	data VARCHAR NOT NULL, 
	saved_at FLOAT NOT NULL, 
	PRIMARY KEY (owner, id)
);
INSERT INTO "routine" VALUES('','19c5a28f0230','Text <PERSON_1>','{"id":"19c5a28f0230","task":"Text <PERSON_1>","plan":{"thought":"Find the chat","goals":[{"goal":"Write","thought":"","steps":[{"action":"tap","target":{"say":"<PERSON_1>","labels":[],"role":null,"near":null,"side":null,"nth":null},"text":null,"direction":null,"seconds":null,"expect":{"say":"<PERSON_1> is open","checks":[]},"skip":false}]}]},"caveat":null,"starts_in":null}',1.798877677682872057e+09);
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
INSERT INTO "run" VALUES('f8a4257d65a0','','succeeded','Text Zoë Okonkwo','demo',1789999997.5,1790000000.0,NULL,2,2,312,1800);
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
