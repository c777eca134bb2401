-- A backup of a small study with two made-up participants.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE answers (
	study_id TEXT NOT NULL, 
	participant INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	step TEXT NOT NULL, 
	answer JSON NOT NULL, 
	log JSON NOT NULL, 
	scores JSON, 
	received DOUBLE NOT NULL, 
	PRIMARY KEY (study_id, participant, position), 
	FOREIGN KEY(study_id, participant) REFERENCES participants (study_id, number) ON DELETE CASCADE
);
INSERT INTO "answers" VALUES('6e4f70b5adf897b8',1,0,'(consent)','{"consent": "I agree to take part"}','{"seconds": 4.5, "frames": [3, 4, 5], "changes": [{"seconds": 1.0, "control": "playing", "value": false}]}','{"consent": {"correct": true}}',1.79886242702083706855e+09);
INSERT INTO "answers" VALUES('6e4f70b5adf897b8',1,1,'tasks/isolates/all','{"isolates": {"lowest": 0.0, "counts": [12, 6, 2]}}','{"seconds": 4.5, "frames": [3, 4, 5], "changes": [{"seconds": 1.0, "control": "playing", "value": false}]}','{"isolates": {"ideal": {"lowest": 0, "counts": [15, 5]}, "emd": 0.35, "emd_stacked": 1.25, "sampling_error": 0.6, "perception_error": 0.25}}',1.79886242702322196964e+09);
INSERT INTO "answers" VALUES('6e4f70b5adf897b8',1,2,'tasks/link/all','{"edge 007 No": 40}','{"seconds": 4.5, "frames": [3, 4, 5], "changes": [{"seconds": 1.0, "control": "playing", "value": false}]}','{"edge 007 No": {"ideal": 66.66666666666667, "signed_error": -25.0, "absolute_error": 25.0, "sampling_error": 1.6666666666666714, "perception_error": -26.66666666666667}}',1.79886242702463173864e+09);
INSERT INTO "answers" VALUES('6e4f70b5adf897b8',1,3,'tasks/likelier/all','{"likelier": "There is a link between node No and node Zo\u00eb."}','{"seconds": 4.5, "frames": [3, 4, 5], "changes": [{"seconds": 1.0, "control": "playing", "value": false}]}','{"likelier": {"correct": false}}',1.79886242702619528772e+09);
INSERT INTO "answers" VALUES('6e4f70b5adf897b8',1,4,'last','{"comment": "Fine."}','{"seconds": 4.5, "frames": [3, 4, 5], "changes": [{"seconds": 1.0, "control": "playing", "value": false}]}','{}',1.79886242702752876285e+09);
INSERT INTO "answers" VALUES('6e4f70b5adf897b8',2,0,'(consent)','{"consent": "I agree to take part"}','{"seconds": 4.5, "frames": [3, 4, 5], "changes": [{"seconds": 1.0, "control": "playing", "value": false}]}',NULL,1.79886242970670175555e+09);
INSERT INTO "answers" VALUES('6e4f70b5adf897b8',2,1,'tasks/isolates/all','{"isolates": {"lowest": 0.0, "counts": [12, 6, 2]}}','{"seconds": 4.5, "frames": [3, 4, 5], "changes": [{"seconds": 1.0, "control": "playing", "value": false}]}',NULL,1.79886242970847964285e+09);
CREATE TABLE files (
	study_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (study_id, name), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES('6e4f70b5adf897b8','edges.csv',X'736F757263652C7461726765742C70726F626162696C6974790A3030372C4E6F2C302E350A3030372C5A6FC3AB2C302E380A4E6F2C5A6FC3AB2C302E330A5A6FC3AB2C642C302E360A642C652C302E350A642C662C302E340A652C662C302E370A');
CREATE TABLE participants (
	study_id TEXT NOT NULL, 
	number INTEGER NOT NULL, 
	version_id TEXT NOT NULL, 
	source TEXT NOT NULL, 
	token_hash TEXT, 
	resume_hash TEXT, 
	external_id TEXT, 
	parameters JSON NOT NULL, 
	device TEXT, 
	arm INTEGER NOT NULL, 
	seat INTEGER NOT NULL, 
	"plan" JSON NOT NULL, 
	position INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	excluded TEXT, 
	erased BOOLEAN NOT NULL, 
	started DOUBLE NOT NULL, 
	last_seen DOUBLE NOT NULL, 
	PRIMARY KEY (study_id, number), 
	UNIQUE (study_id, source, external_id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	UNIQUE (token_hash), 
	UNIQUE (resume_hash)
);
INSERT INTO "participants" VALUES('6e4f70b5adf897b8',1,'dbe86e80c69e39d0442ae7b6395939bf','live','8a83665f3798727f14f92ad0e6c99fdab08ee731d6cd644c131223fd2f4fed2a',NULL,NULL,'{}','desktop',0,0,'["(consent)", "tasks/isolates/all", "tasks/link/all", "tasks/likelier/all", "last"]',5,'completed',NULL,0,1798862427.0188,1.79886242702762532232e+09);
INSERT INTO "participants" VALUES('6e4f70b5adf897b8',2,'dbe86e80c69e39d0442ae7b6395939bf','live','0d6ba19b62531ccb0deb8804313eca283c69560f66f1b7b8a2c1592ae8c35c6b',NULL,NULL,'{}','desktop',0,1,'["(consent)", "tasks/isolates/all", "tasks/link/all", "tasks/likelier/all", "last"]',2,'working',NULL,0,1.7988624297047517299e+09,1.79886242970860052111e+09);
CREATE TABLE scenes (
	version_id TEXT NOT NULL, 
	network TEXT NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (version_id, network), 
	FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE
);
INSERT INTO "scenes" VALUES('dbe86e80c69e39d0442ae7b6395939bf','net',X'BE0200007B226672616D6573223A2032302C20226469726563746564223A2066616C73652C20226C6162656C73223A205B22303037222C20224E6F222C20225A6F5C7530306562222C202264222C202265222C202266225D2C202263617074696F6E73223A206E756C6C2C202270616C65747465223A205B2223303037324232222C202223453639463030222C202223303039453733222C202223434337394137222C202223353642344539222C202223443535453030222C202223453544373330222C202223364235354334222C202223393939393333222C202223413333313642222C202223384644394236222C202223384336313343225D2C20226C6179657250616C65747465223A205B2223353642344539222C202223443535453030222C202223453544373330222C202223364235354334222C202223393939393333222C202223413333313642222C202223384644394236222C202223384336313343222C202223303037324232222C202223453639463030222C202223303039453733222C202223434337394137225D2C20226E65757472616C223A202223384139344133222C2022686967686C69676874223A202223453533343242222C20226C6567656E64223A205B5D2C202264657461696C73223A205B5D2C20226672616D654E616D6573223A205B5D2C20226C617965724E616D6573223A205B5D2C2022617272617973223A205B5B226564676573222C2022696E743332222C2031345D2C205B227265666572656E6365222C2022696E743136222C2031325D2C205B226C61796F757473222C2022696E743136222C203234305D2C205B2270726573656E74222C202275696E7438222C2032305D2C205B22636F6C6F757273222C2022696E743136222C203132305D2C205B2267726F757073222C2022696E743136222C203132305D2C205B226F72646572222C2022696E743136222C20365D5D7D000000000100000000000000020000000100000002000000020000000300000003000000040000000300000005000000040000000500000022A02DE2B895E0234BD5F0F9AC1B0BFDCB5A9E24307148E9CCA179D6CBA02E2BD9BFF700602B92E994678027695D3EF75AC666E10083B82B55EF67FC442155FE604A3E197A4ED6E9A0BA3AE7E3B8C816CDE48400D216B902B2409F1CF94211EDDC9F4CC1F79BFF2689CCA61AC23891012656BA2C8B5BB2D98B8A14FF80956C2D6EE491D671157DD8D35CA829117CB70510B1CDE947B0A61960DB71027D0CEB03EC3C2504AF6CFAFC8B9D28FCB3902B2BD9CB64E92C22E4CB885AD327037C8006A9B895D6D2B05D2B59D39F03F506F60676329E1D8E7CC8E08B9D28FCB3902B2BD9CB64E92C22E4CB885AD327037C8006B69E9BF1A988611DD4CF51E6DB284517D15AC612EF7796EB98A15FE151978E0F5FC72F0190290D23275AC82BCF6EFDC91E86EDFB45B67CFC6CE62BF99A1695FC8D731D16D745A706A5B506FF0A87310C19E63D00F9155E085A464504B373D7F2E7A74CF9D98AAB2097D7ACEB950861EC2165DB21C17A0FF7FC899AE7639E621445D11A19D21A6FD357617124007DF7FD159E07E4C495C1120FC56602C929B019285BBE10F57451E7519B06D86593B43E97CBC3DF631DBAFA215EF93CFC7CBEDC79ABD6DA108DD93CE2D923EAAB0A3BF05A5A5D3A5D7B85DEE59ED0D7F593263E30CF20E19333A9FF5158DF20DF6450F3E3A6D0E5AAA32815A1D0330079028F02D761F6364F733ED6667A7F34495F431E4353176D5B4B4557020A720F0000000000000100010001000000FFFF0000010001000100000000000000010001000100FFFF00000000010001000100000000000200020001000100000000000000010001000100000000000000FFFF0100010000000000000001000100FFFF000000000000FFFF0100010000000000000001000100010000000000000001000100FFFF000000000000010001000100000000000000010001000100000000000200020001000100000000000000FFFF010001000000000000000100010001000000FFFF0000FFFFFFFFFFFF0000FFFF00000000FFFFFFFF0000FFFF00000100010001000000000001000100FFFFFFFF0000000000000100010001000000FFFF0000010001000100000000000000010001000100FFFF00000000010001000100000000000200020001000100000000000000010001000100000000000000FFFF0100010000000000000001000100FFFF000000000000FFFF0100010000000000000001000100010000000000000001000100FFFF000000000000010001000100000000000000010001000100000000000200020001000100000000000000FFFF010001000000000000000100010001000000FFFF0000FFFFFFFFFFFF0000FFFF00000000FFFFFFFF0000FFFF00000100010001000000000001000100FFFFFFFF020000000100030004000500');
CREATE TABLE studies (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	title TEXT NOT NULL, 
	state TEXT NOT NULL, 
	version_id TEXT NOT NULL, 
	quota INTEGER, 
	secret TEXT NOT NULL, 
	created DOUBLE NOT NULL, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);
INSERT INTO "studies" VALUES('6e4f70b5adf897b8','format-1','A small study','live','dbe86e80c69e39d0442ae7b6395939bf',NULL,'1822342ae202e30eb202599b77d61191ffe11394b88a4db05ab853d2bd28f83a',1.79886242700562548634e+09);
CREATE TABLE versions (
	id TEXT NOT NULL, 
	study_id TEXT NOT NULL, 
	source TEXT NOT NULL, 
	frozen TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "versions" VALUES('dbe86e80c69e39d0442ae7b6395939bf','6e4f70b5adf897b8','format: 1
name: format-1
title: A small study
consent: Do take part.
networks:
  net:
    file: edges.csv
    frames: 20
parts:
- kind: block
  id: tasks
  tasks:
  - id: isolates
    kind: distribution
    statistic: isolates
  - id: link
    kind: probability
    events:
    - statistic: edge
      nodes:
      - ''007''
      - ''No''
  - id: likelier
    kind: comparison
    events:
    - statistic: edge
      nodes:
      - ''No''
      - Zoë
    - statistic: edge
      nodes:
      - e
      - f
- kind: survey
  id: last
  title: Last
  questions:
  - id: comment
    type: text
    text: Any comments?
    required: false
','{"format":1,"title":"A small study","design":"between","conditions":["all"],"runs":[{"steps":{"":[["(consent)"]]},"order":"fixed"},{"steps":{"all":[["tasks/isolates/all"],["tasks/link/all"],["tasks/likelier/all"]]},"order":"fixed"},{"steps":{"":[["last"]]},"order":"fixed"}],"steps":{"(consent)":{"kind":"consent","part":"(consent)","title":"A small study","html":"<p>Do take part.</p>\n","questions":[{"id":"consent","type":"choice","text":"Do you agree to take part?","options":["I agree to take part","I do not agree"],"lowest":null,"highest":null,"required":true,"bin_width":1.0,"unit":"","swatch":null}],"truths":{"consent":{"answer":"I agree to take part","frames":[]}},"fails_as":"no_consent","allowed_wrong":0,"task":null,"condition":null,"practice":false,"network":null,"player":{},"caption":"","viewing":null,"earlier":null},"tasks/isolates/all":{"kind":"task","part":"tasks","title":"Isolated nodes","html":"","questions":[{"id":"isolates","type":"balls","text":"How many nodes in a network have no link at all?","options":[],"lowest":0.0,"highest":null,"required":true,"bin_width":1.0,"unit":"nodes","swatch":null}],"truths":{"isolates":{"answer":{"lowest":0,"counts":[9,8,1,1,1]},"frames":[0.0,1.0,0.0,1.0,0.0,0.0,1.0,1.0,1.0,0.0,1.0,0.0,0.0,0.0,1.0,0.0,4.0,3.0,1.0,2.0]}},"fails_as":null,"allowed_wrong":0,"task":"isolates","condition":"all","practice":false,"network":"net","player":{"view":"animated","alpha":0.8,"seconds":0.5,"playing":true,"backwards":false,"first_frame":0,"tween":false,"edge_opacity":0.6,"arrowheads":true,"hulls":false,"colours":true,"labels":true,"layers":"side_by_side","highlight_nodes":[],"highlight_edges":[],"path":null,"reveal_probability":false,"locked":[],"hidden":["view","alpha","seconds","tween","edge_opacity","arrowheads","hulls","colours","labels","layers","search","highlight_nodes","highlight_edges","path"]},"caption":"Each frame is one possible network.","viewing":{"least_seconds":0.0,"most_seconds":null,"first_frame":"seeded"},"earlier":null},"tasks/link/all":{"kind":"task","part":"tasks","title":"How often is it true?","html":"<p>In how many of 100 networks would you expect this?</p>\n","questions":[{"id":"edge 007 No","type":"percent","text":"There is a link between node 007 and node No.","options":[],"lowest":0.0,"highest":100.0,"required":true,"bin_width":1.0,"unit":"","swatch":null}],"truths":{"edge 007 No":{"answer":65.0,"frames":[0.0,0.0,1.0,0.0,1.0,1.0,1.0,0.0,1.0,1.0,1.0,1.0,1.0,1.0,1.0,1.0,0.0,0.0,0.0,1.0]}},"fails_as":null,"allowed_wrong":0,"task":"link","condition":"all","practice":false,"network":"net","player":{"view":"animated","alpha":0.8,"seconds":0.5,"playing":true,"backwards":false,"first_frame":0,"tween":false,"edge_opacity":0.6,"arrowheads":true,"hulls":false,"colours":true,"labels":true,"layers":"side_by_side","highlight_nodes":["007","No"],"highlight_edges":[["007","No"]],"path":null,"reveal_probability":false,"locked":[],"hidden":["view","alpha","seconds","tween","edge_opacity","arrowheads","hulls","colours","labels","layers","search","highlight_nodes","highlight_edges","path"]},"caption":"Each frame is one possible network.","viewing":{"least_seconds":0.0,"most_seconds":null,"first_frame":"seeded"},"earlier":null},"tasks/likelier/all":{"kind":"task","part":"tasks","title":"Which is likelier?","html":"","questions":[{"id":"likelier","type":"choice","text":"Which is true in more networks?","options":["There is a link between node No and node Zoë.","There is a link between node e and node f."],"lowest":null,"highest":null,"required":true,"bin_width":1.0,"unit":"","swatch":null}],"truths":{"likelier":{"answer":"There is a link between node e and node f.","frames":[0.0,-1.0,0.0,1.0,-1.0,0.0,-1.0,1.0,-1.0,-1.0,1.0,0.0,-1.0,-1.0,0.0,0.0,0.0,0.0,-1.0,1.0]}},"fails_as":null,"allowed_wrong":0,"task":"likelier","condition":"all","practice":false,"network":"net","player":{"view":"animated","alpha":0.8,"seconds":0.5,"playing":true,"backwards":false,"first_frame":0,"tween":false,"edge_opacity":0.6,"arrowheads":true,"hulls":false,"colours":true,"labels":true,"layers":"side_by_side","highlight_nodes":["No","Zoë","e","f"],"highlight_edges":[["No","Zoë"],["e","f"]],"path":null,"reveal_probability":false,"locked":[],"hidden":["view","alpha","seconds","tween","edge_opacity","arrowheads","hulls","colours","labels","layers","search","highlight_nodes","highlight_edges","path"]},"caption":"Each frame is one possible network.","viewing":{"least_seconds":0.0,"most_seconds":null,"first_frame":"seeded"},"earlier":null},"last":{"kind":"survey","part":"last","title":"Last","html":"","questions":[{"id":"comment","type":"text","text":"Any comments?","options":[],"lowest":null,"highest":null,"required":false,"bin_width":1.0,"unit":"","swatch":null}],"truths":{},"fails_as":null,"allowed_wrong":0,"task":null,"condition":null,"practice":false,"network":null,"player":{},"caption":"","viewing":null,"earlier":null}},"introductions":{},"frames":{"net":20},"screen":{"least_width":700,"least_height":500,"devices":["desktop","tablet"]},"recruitment":{"quota":null,"idle_minutes":30.0,"id_parameter":"PROLIFIC_PID","require_id":false,"keep_parameters":["STUDY_ID","SESSION_ID"],"endings":{},"bonus":null},"endings":{},"repeats":{},"published":{},"primary_emd":"emd","report_note":"","refusals":[],"warnings":[]}');
COMMIT;
