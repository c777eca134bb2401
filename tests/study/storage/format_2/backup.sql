BEGIN TRANSACTION;
CREATE TABLE activity (
	study_id TEXT NOT NULL, 
	time DOUBLE NOT NULL, 
	who TEXT NOT NULL, 
	action TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "activity" VALUES('ba03c9cd5842c6ef',1.79889593415524053575e+09,'Command line or Python','created','');
INSERT INTO "activity" VALUES('ba03c9cd5842c6ef',1.79889593416587209705e+09,'Command line or Python','launched','');
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0004');
CREATE TABLE analyses (
	id TEXT NOT NULL, 
	page TEXT NOT NULL, 
	name TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	changed_by TEXT NOT NULL, 
	is_named BOOLEAN NOT NULL, 
	with_lab BOOLEAN NOT NULL, 
	version INTEGER NOT NULL, 
	changed DOUBLE NOT NULL, 
	binned DOUBLE, 
	study TEXT, 
	state TEXT NOT NULL, 
	PRIMARY KEY (id)
);
CREATE TABLE analysis_files (
	analysis_id TEXT NOT NULL, 
	upload_id TEXT NOT NULL, 
	PRIMARY KEY (analysis_id, upload_id), 
	FOREIGN KEY(analysis_id) REFERENCES analyses (id) ON DELETE CASCADE, 
	FOREIGN KEY(upload_id) REFERENCES uploads (id) ON DELETE CASCADE
);
CREATE TABLE analysis_members (
	analysis_id TEXT NOT NULL, 
	member_id TEXT NOT NULL, 
	PRIMARY KEY (analysis_id, member_id), 
	FOREIGN KEY(analysis_id) REFERENCES analyses (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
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
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,0,'(consent)','{"consent":"Ich stimme der Teilnahme zu"}','{}',NULL,1.79889593423292064667e+09);
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,1,'training','{}','{}',NULL,1.79889593424012827873e+09);
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,2,'check','{"sum":0}','{}',NULL,1.7988959342487897873e+09);
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,3,'(again)','{}','{}',NULL,1.79889593425209259988e+09);
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,4,'training','{}','{}',NULL,1.7988959342576284409e+09);
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,5,'check','{"sum":3}','{}',NULL,1.79889593426041746139e+09);
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,6,'tasks/edges/own/one','{"edges":{"lowest":40.0,"counts":[12,8]}}','{"seconds":1.0,"frames":[1,2],"timeline":"eJwljEEKgDAMBP+y51CqKEq/IjlIDSJog9TqofTvFj3NwiyTcegh4Ypw02SNpYapsqeWmSDL9pmMKF7DUrc1A+FMEq9NA1y9rBJBuOc9CVzGrk+VcJ0leE1/umlp5FK4vLjGI5E="}',NULL,1.79889593426457238198e+09);
INSERT INTO "answers" VALUES('ba03c9cd5842c6ef',1,7,'tasks/edges/player/two','{"edges":{"lowest":40.0,"counts":[12,8]}}','{"seconds":1.0,"frames":[1,2],"timeline":"eJwljEEKgDAMBP+y51CqKEq/IjlIDSJog9TqofTvFj3NwiyTcegh4Ypw02SNpYapsqeWmSDL9pmMKF7DUrc1A+FMEq9NA1y9rBJBuOc9CVzGrk+VcJ0leE1/umlp5FK4vLjGI5E="}',NULL,1.79889593426861405366e+09);
CREATE TABLE devices (
	id TEXT NOT NULL, 
	member_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	created DOUBLE NOT NULL, 
	last_seen DOUBLE NOT NULL, 
	signed_out DOUBLE, 
	PRIMARY KEY (id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
CREATE TABLE files (
	study_id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (study_id, name), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "files" VALUES('ba03c9cd5842c6ef','view.html',X'3C7363726970743E686F7073636F70652E6F6E537461727428287B2066697273744672616D65207D29203D3E20686F7073636F70652E73686F77696E672866697273744672616D6529293B3C2F7363726970743E0A');
CREATE TABLE guest_links (
	token TEXT NOT NULL, 
	name TEXT NOT NULL, 
	maker TEXT NOT NULL, 
	contents TEXT NOT NULL, 
	parent TEXT, 
	page TEXT, 
	created DOUBLE NOT NULL, 
	expires DOUBLE, 
	has_records BOOLEAN NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (token)
);
CREATE TABLE heartbeats (
	study_id TEXT NOT NULL, 
	time DOUBLE NOT NULL, 
	PRIMARY KEY (study_id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
CREATE TABLE invitations (
	member_id TEXT NOT NULL, 
	token_hash TEXT NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (member_id), 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE, 
	UNIQUE (token_hash)
);
CREATE TABLE link_files (
	token TEXT NOT NULL, 
	upload_id TEXT NOT NULL, 
	PRIMARY KEY (token, upload_id), 
	FOREIGN KEY(token) REFERENCES guest_links (token) ON DELETE CASCADE, 
	FOREIGN KEY(upload_id) REFERENCES uploads (id) ON DELETE CASCADE
);
CREATE TABLE members (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	limit_mb INTEGER, 
	invited DOUBLE NOT NULL, 
	joined DOUBLE, 
	signed_out DOUBLE, 
	removed DOUBLE, 
	PRIMARY KEY (id), 
	UNIQUE (name)
);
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
	"plan" JSON NOT NULL, 
	position INTEGER NOT NULL, 
	status TEXT NOT NULL, 
	excluded TEXT, 
	erased BOOLEAN NOT NULL, 
	started DOUBLE NOT NULL, 
	last_seen DOUBLE NOT NULL, arm INTEGER, seat INTEGER, downtime DOUBLE DEFAULT '0' NOT NULL, 
	PRIMARY KEY (study_id, number), 
	UNIQUE (study_id, source, external_id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	UNIQUE (token_hash), 
	UNIQUE (resume_hash)
);
INSERT INTO "participants" VALUES('ba03c9cd5842c6ef',1,'8f530ea950a5de541c12639540320355','live','8a83665f3798727f14f92ad0e6c99fdab08ee731d6cd644c131223fd2f4fed2a',NULL,NULL,'{}',NULL,'["(consent)","training","check","(again)","training","check","tasks/edges/own/one","tasks/edges/player/two","about","thanks"]',8,'working',NULL,0,1.79889593422250986098e+09,1.79889593426871299743e+09,1,0,0.0);
CREATE TABLE plans (
	study_id TEXT NOT NULL, 
	text TEXT NOT NULL, 
	quota INTEGER, 
	software TEXT NOT NULL, 
	recorded DOUBLE NOT NULL, 
	PRIMARY KEY (study_id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "plans" VALUES('ba03c9cd5842c6ef','# Plan of the study: Eine kleine Studie

## Hypothesis

None is stated.

## Design

In this experiment, view (player, own) varies within participants. The order of conditions follows a balanced Latin square. The networks one and two rotate over participants and conditions. The study has 1 task; the scored answers are a distribution of 20 balls (1 task). Tasks come in a fixed order. Only some participants get thanks, by an earlier answer.

## Apparatus

The study runs in Hopscope 0.1.0, in a web browser on a desktop or tablet with a window of at least 700 × 500 pixels. The stimuli are animated node-link diagrams (NetHOPs; Zhang, Adar and Hullman 2022) in player and the study''s own interactive pages in own. Each network has 4 frozen frames. The language of the study is "de". The preset time of a frame, in seconds, is 0.5. The preset anchoring α is 0.8.

## Sample size

No number of participants is fixed.

## Exclusions

A comprehension check ends the study after 2 failed tries. No rule excludes anybody who completes the study. The answers of those who leave early do not count.

## Analysis

The primary outcome is the error (Earth Mover''s Distance) in 1 task. A task''s questions are averaged. The contrast is own − player. It is estimated by REML from the conditions that it compares, in a linear mixed model with random intercepts for participants, their interactions with tasks and with the within-participant factors and each task''s rotated networks, as far as the data tell them apart. A participant''s variances are not bounded at zero. Tasks are fixed and count equally, so conclusions are about these tasks. Tests are two-sided t tests at 0.05 with approximate degrees of freedom (Satterthwaite 1946). Results by task are exploratory. Pilot participants do not count.

## Materials

The pages, truths and frames are frozen. Their SHA-256 is cd369451049abd35325fa07980bb9b13d9dbcc799fad7c8be807bd4a469bb52a.

## References

Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. Biometrics Bulletin 2(6), 110–114.

Zhang, D., Adar, E. and Hullman, J. (2022). Visualizing uncertainty in probabilistic graphs with network hypothetical outcome plots (NetHOPs). IEEE TVCG 28(1), 443–453. doi:10.1109/TVCG.2021.3114679
',NULL,'0.1.0',1.79889593421491956713e+09);
CREATE TABLE scenes (
	version_id TEXT NOT NULL, 
	network TEXT NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (version_id, network), 
	FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE
);
INSERT INTO "scenes" VALUES('8f530ea950a5de541c12639540320355','one',X'5A0300007B226672616D6573223A20342C20226469726563746564223A2066616C73652C20226C6162656C73223A205B2231222C202232222C202233222C202234222C202235222C202236222C202237222C202238222C202239222C20223130222C20223131222C20223132222C20223133222C20223134222C20223135222C20223136222C20223137222C20223138222C20223139222C20223230222C20223231222C20223232222C20223233222C20223234222C20223235222C20223236222C20223237222C20223238222C20223239222C20223330222C20223331222C20223332222C20223333222C20223334225D2C202263617074696F6E73223A206E756C6C2C202270616C65747465223A205B2223303037324232222C202223453639463030222C202223303039453733222C202223434337394137222C202223353642344539222C202223443535453030222C202223453544373330222C202223364235354334222C202223393939393333222C202223413333313642222C202223384644394236222C202223384336313343225D2C20226C6179657250616C65747465223A205B2223353642344539222C202223443535453030222C202223453544373330222C202223364235354334222C202223393939393333222C202223413333313642222C202223384644394236222C202223384336313343222C202223303037324232222C202223453639463030222C202223303039453733222C202223434337394137225D2C20226E65757472616C223A202223384139344133222C2022686967686C69676874223A202223453533343242222C20226C6567656E64223A205B5D2C202264657461696C73223A205B5D2C20226672616D654E616D6573223A205B5D2C20226C617965724E616D6573223A205B5D2C2022617272617973223A205B5B226564676573222C2022696E743332222C203135365D2C205B227265666572656E6365222C2022696E743136222C2036385D2C205B226C61796F757473222C2022696E743136222C203237325D2C205B2270726573656E74222C202275696E7438222C2034305D2C205B22636F6C6F757273222C2022696E743136222C203133365D2C205B2267726F757073222C2022696E743136222C203133365D2C205B226F72646572222C2022696E743136222C2033345D5D7D00000000010000000000000002000000000000000300000000000000040000000000000005000000000000000600000000000000070000000000000008000000000000000A000000000000000B000000000000000C000000000000000D000000000000001100000000000000130000000000000015000000000000001F000000010000000200000001000000030000000100000007000000010000000D000000010000001100000001000000130000000100000015000000010000001E0000000200000003000000020000000700000002000000080000000200000009000000020000000D000000020000001B000000020000001C00000002000000200000000300000007000000030000000C000000030000000D0000000400000006000000040000000A0000000500000006000000050000000A00000005000000100000000600000010000000080000001E0000000800000020000000080000002100000009000000210000000D000000210000000E000000200000000E000000210000000F000000200000000F0000002100000012000000200000001200000021000000130000002100000014000000200000001400000021000000160000002000000016000000210000001700000019000000170000001B000000170000001D000000170000002000000017000000210000001800000019000000180000001B000000180000001F000000190000001F0000001A0000001D0000001A000000210000001B000000210000001C0000001F0000001C000000210000001D000000200000001D000000210000001E000000200000001E000000210000001F000000200000001F00000021000000200000002100000065CEE309A0E999EABDE601FD75D3FBF046CBD93E59CF572930B84A1A5ECC7ED99E004118B211713A06B85237B7ADCAE75AD6C4B233F6760AF94FC605B62BD3290E95C02E14A5C503074AAA26E4F28DCC723D8C32F4B49AF52624034802355DF9E036EBC23E2B7EDD896AEF01584288E06905FCDFF049990BC10FB8280F1B0AF3FF2E6112811C530F32BA10FE5BEDA010A2DA52FDCCCBEBEA799AC63621C64E40BAA0B10F02BA58DC8331901D6212095359AF881D47AB0EE18BE0F0B3BFEAAF2ECE5728032842722F7283C61AC29F30FCB147D7F3260AE20774520D26BC9EF8E93E29834F0537F7F02B4804C28720B7D8007D14F093380EDD42F955F1055BF113762244217F1AA3F6013C760DDA291C044BDAEF12BFE85EE4E0EAB3FCB4D190F0C8D70D35B0C6042D32BE9E1D00D44AF985FD02104F0E4039CAC1FA4953941DF160C6B2B008F56D1885305314001F592941A8BC318ABDC309882B0425F0EC6DC4993EFF24ACD475CCE01EC43B1C3799006F3145CC093AA7E13D74950C904FD3EE1B0383E34057440A33044FFBFD206BE83D20C50A3A15331782DB650BF4E03AF0F2EC3BF52ED157EE7ADAD42D76D39121B7C543281AE66FD624F650148238491F1EC1881609BC1D078CD340A8E4FBFE021B63582AD542460C2FB3AD3F6D90A3F414236B3BADCED1D23A10173D98C513F8BF30C057402C44FE26338BCAFB3DF9DF333F79FC4B2DCCE60F0410DE6A2EB911AE26A125FF1F00E4B2154C1CC81EA006B8E2A107EDE0E5E834FEDEDE6CECC7E49BC7F04287D86B2513CDB02172D8A3CCF6E4FAF3900964332EBA393782C2C7032CEB89C1AAF9C3FB3F38F3145824292C00833F2810CB1D10644C9222CFC505F61B416034D3C59CD581187F2A4A3360F4B225C2C5E41A61E9525A81FAAE1ED4D87C28A3F5533BB4053E2FBD3FC906DA0BF229011A0918650F66532941114D39B6B23CFE18E757F0FF2F7F272CBF4B6F47683526FABF35B5BA4F354FF0A7DFC61B01000200020001000100FFFF010001000000FFFF01000100FFFF020000000000010001000300020000000100FFFF030003000300FFFF030002000000030003000000030001000200020002000100010001000200000000000100FFFFFFFF020000000000010001000000020000000200000003000300030003000300030003000000030000000000020002000200020001000100010002000200000001000200FFFF0200FFFF00000100FFFF0000020000000200FFFF000003000300000003000300000000000300000000000100020002000200010001000100020001000000010001000200020000000000FFFF0100000001000000020000000300030003000300030000000300000000000000000001000200020001000100FFFF010001000000FFFF01000100FFFF020000000000010001000300020000000100FFFF030003000300FFFF030002000000030003000000030001000200020002000100010001000200000000000100FFFFFFFF020000000000010001000000020000000200000003000300030003000300030003000000030000000000020002000200020001000100010002000200000001000200FFFF0200FFFF00000100FFFF0000020000000200FFFF000003000300000003000300000000000300000000000100020002000200010001000100020001000000010001000200020000000000FFFF010000000100000002000000030003000300030003000000030000000000000000002100200008001D001E000F000E00160014000900120000000500060004000A00100011000B000200010003000D000700130015000C001F0017001B00190018001C001A00');
INSERT INTO "scenes" VALUES('8f530ea950a5de541c12639540320355','two',X'5A0300007B226672616D6573223A20342C20226469726563746564223A2066616C73652C20226C6162656C73223A205B2231222C202232222C202233222C202234222C202235222C202236222C202237222C202238222C202239222C20223130222C20223131222C20223132222C20223133222C20223134222C20223135222C20223136222C20223137222C20223138222C20223139222C20223230222C20223231222C20223232222C20223233222C20223234222C20223235222C20223236222C20223237222C20223238222C20223239222C20223330222C20223331222C20223332222C20223333222C20223334225D2C202263617074696F6E73223A206E756C6C2C202270616C65747465223A205B2223303037324232222C202223453639463030222C202223303039453733222C202223434337394137222C202223353642344539222C202223443535453030222C202223453544373330222C202223364235354334222C202223393939393333222C202223413333313642222C202223384644394236222C202223384336313343225D2C20226C6179657250616C65747465223A205B2223353642344539222C202223443535453030222C202223453544373330222C202223364235354334222C202223393939393333222C202223413333313642222C202223384644394236222C202223384336313343222C202223303037324232222C202223453639463030222C202223303039453733222C202223434337394137225D2C20226E65757472616C223A202223384139344133222C2022686967686C69676874223A202223453533343242222C20226C6567656E64223A205B5D2C202264657461696C73223A205B5D2C20226672616D654E616D6573223A205B5D2C20226C617965724E616D6573223A205B5D2C2022617272617973223A205B5B226564676573222C2022696E743332222C203135365D2C205B227265666572656E6365222C2022696E743136222C2036385D2C205B226C61796F757473222C2022696E743136222C203237325D2C205B2270726573656E74222C202275696E7438222C2034305D2C205B22636F6C6F757273222C2022696E743136222C203133365D2C205B2267726F757073222C2022696E743136222C203133365D2C205B226F72646572222C2022696E743136222C2033345D5D7D00000000010000000000000002000000000000000300000000000000040000000000000005000000000000000600000000000000070000000000000008000000000000000A000000000000000B000000000000000C000000000000000D000000000000001100000000000000130000000000000015000000000000001F000000010000000200000001000000030000000100000007000000010000000D000000010000001100000001000000130000000100000015000000010000001E0000000200000003000000020000000700000002000000080000000200000009000000020000000D000000020000001B000000020000001C00000002000000200000000300000007000000030000000C000000030000000D0000000400000006000000040000000A0000000500000006000000050000000A00000005000000100000000600000010000000080000001E0000000800000020000000080000002100000009000000210000000D000000210000000E000000200000000E000000210000000F000000200000000F0000002100000012000000200000001200000021000000130000002100000014000000200000001400000021000000160000002000000016000000210000001700000019000000170000001B000000170000001D000000170000002000000017000000210000001800000019000000180000001B000000180000001F000000190000001F0000001A0000001D0000001A000000210000001B000000210000001C0000001F0000001C000000210000001D000000200000001D000000210000001E000000200000001E000000210000001F000000200000001F000000210000002000000021000000C9E7E20388FAC6E016FAD6F46CE556E1B6B23F0B0CCC702F75D47B1A2DF4D3C96D0273109F59E3E85487FD20CEC3ECF858C3E8CF8706B301673B443D493483276EB5C0400AE365B9E1273A55C01390CD641A2342C8D218E71044DB1E133D6A06B43C41C4423835DAE7653FFD372BC1E2E94053F20E59B11A1D0981255C2154F5D21F3F2227285D0DD9EE43018DFAA7D744FB34EF56E649E32AA3551322CE523A6FD8301B37F81BB8C0FB7A15906737D80083D82145ADDBE917BBB0C79E0986F96C50554E1D380E2167BCBB290DDA26A5E816DA5A1A10B5ECC52C234B63DA23EAA641CD1C4D454C0E9936DDCF433668F29F4EFBF5C22062E39041B7E7D8656A18411713200F16D80CFF289D2B8F2B5E03CFE09C0370EBFCFA7CFA3AFE9BFF03E398C89E0F07AE232FC2CC81223BF281D60C07E80AB43835EE718DA1294FC296FCE2D085B4330991F7B61FA13A082C6E1FA7A3294DF0D2D4E0DE437C4DFB0AF3B61F0FBE3BA2C7A6EBBA3F5A201139D90C023C28BD99511AC6F06ABA171C5C0A00035E67DB2D4C610FB8FC0F21D33BA9DEF91700193F2933027EE6ED01E4FB1FD3BDFB04ED08DECBC4E9C4220BCBD923262ED307175FE86FE2C7FF530F1D4345F087A4060FE2C83BFBADCE7BE4970312FA223CB324102FF32CC0C2323E6BFE60B1193AB359E81ACEDFB61BF246C0DC36E1E244DF18D2398C04A43745CB7A2D43EAFA48020322228FEC571DFFFFE8609306310E4B25FF0A7C0B17209E229825770B10EF13FC5DF631F57B097BED87F217E8679F2BF96EDC1A1BBCD2C60DEBF2D8D9FB0CA40D4E6576D9E284DD3CDFD0CAF87DE403C33902970A8630E837773B1E2D40C14029B3D933DDA921EE3CE7FE4DD645152739AFCE21E5034A6126D33E49FDE0262BCEE03A27E5007D74FFAF2797DF9027E1FE1D43FA17A604781D32191AF706224821EB27011826E86F253023B3FB5A1EAB5A8287E57C233D2733FACE7F36B2BA33BF7A3EF7BAEF67A7EF6FA7E32D000000000000000004000300030000000000FFFF0400FFFFFFFF0000FFFF01000300FFFFFFFF000001000000010002000200020001000200010002000100010001000100000000000000000000000300030000000000020003000000FFFF00000100010003000000FFFFFFFF01000000020002000400040002000200040002000100040001000200030000000000030003000300030000000100010003000300030000000100010003000000FFFF0000010000000100020002000200010002000100020001000100010001000000000000000000FFFF0300030000000100FFFFFFFF000000000000010001000300000001000000010000000100020002000200FFFF0200020001000100020001000100000000000000000004000300030000000000FFFF0400FFFFFFFF0000FFFF01000300FFFFFFFF000001000000010002000200020001000200010002000100010001000100000000000000000000000300030000000000020003000000FFFF00000100010003000000FFFFFFFF01000000020002000400040002000200040002000100040001000200030000000000030003000300030000000100010003000300030000000100010003000000FFFF0000010000000100020002000200010002000100020001000100010001000000000000000000FFFF0300030000000100FFFFFFFF000000000000010001000300000001000000010000000100020002000200FFFF020002000100010002000100010000000200010003000D00080007001300150011000B00210020001F001E001C000F001A000E0016001400120017001B001D00190018000900050006000A0010000C000400');
INSERT INTO "scenes" VALUES('8f530ea950a5de541c12639540320355','own.18f01906461a9147ffd11075',X'3C7363726970743E686F7073636F70652E6F6E537461727428287B2066697273744672616D65207D29203D3E20686F7073636F70652E73686F77696E672866697273744672616D6529293B3C2F7363726970743E0A');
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
INSERT INTO "studies" VALUES('ba03c9cd5842c6ef','format-2','Eine kleine Studie','live','8f530ea950a5de541c12639540320355',NULL,'5843523dd741956474c93c60b6752286c3c902501ab1ffa80c87f52f641e4ba5',1.79889593415373611447e+09);
CREATE TABLE study_edits (
	study_id TEXT NOT NULL, 
	member_id TEXT NOT NULL, 
	state TEXT NOT NULL, 
	PRIMARY KEY (study_id, member_id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
CREATE TABLE study_roles (
	study_id TEXT NOT NULL, 
	member_id TEXT NOT NULL, 
	role TEXT NOT NULL, 
	PRIMARY KEY (study_id, member_id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	FOREIGN KEY(member_id) REFERENCES members (id) ON DELETE CASCADE
);
CREATE TABLE uploads (
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	owner TEXT NOT NULL, 
	size BIGINT NOT NULL, 
	created DOUBLE NOT NULL, 
	study TEXT, 
	link TEXT, 
	PRIMARY KEY (id)
);
CREATE TABLE versions (
	id TEXT NOT NULL, 
	study_id TEXT NOT NULL, 
	source TEXT NOT NULL, 
	frozen TEXT NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "versions" VALUES('8f530ea950a5de541c12639540320355','ba03c9cd5842c6ef','format: 1
name: format-2
title: Eine kleine Studie
consent: Bitte machen Sie mit.
language: de
networks:
  one: {dataset: karate, frames: 4}
  two: {dataset: karate, frames: 4, seed: 1}
rotate: [one, two]
factors:
  - name: view
    design: within
    levels:
      - {name: player}
      - {name: own, stimulus: {file: view.html}}
parts:
  - {kind: page, id: training, title: Anleitung, text: Zählen Sie.}
  - kind: survey
    id: check
    title: Verstanden?
    purpose: comprehension
    questions: [{id: sum, type: number, text: "1 + 2?", key: 3}]
  - kind: block
    id: tasks
    tasks: [{kind: distribution, id: edges, network: one, statistic: edges}]
  - kind: survey
    id: about
    title: Über Sie
    questions: [{id: years, type: number, text: "Jahre?"}]
  - {kind: page, id: thanks, title: Danke, text: Danke., only_if: {survey: about, question: years, lowest: 10}}
','{"format":2,"title":"Eine kleine Studie","design":"within","conditions":["player","own"],"factors":{"view":{"levels":["player","own"],"design":"within"}},"levels":{"player":{"view":"player"},"own":{"view":"own"}},"rotation":["one","two"],"runs":[{"steps":{"":[["(consent)"]]},"order":"fixed","rotated":{},"group":null},{"steps":{"":[["training"]]},"order":"fixed","rotated":{},"group":null},{"steps":{"":[["check"]]},"order":"fixed","rotated":{},"group":null},{"steps":{"player":[["tasks/edges/player/one"]],"own":[["tasks/edges/own/two"]]},"order":"fixed","rotated":{"player":[[["tasks/edges/player/one"]],[["tasks/edges/player/two"]]],"own":[[["tasks/edges/own/two"]],[["tasks/edges/own/one"]]]},"group":null},{"steps":{"":[["about"]]},"order":"fixed","rotated":{},"group":null},{"steps":{"":[["thanks"]]},"order":"fixed","rotated":{},"group":null}],"steps":{"(consent)":{"kind":"consent","part":"(consent)","title":"Eine kleine Studie","html":"<p>Bitte machen Sie mit.</p>\n","questions":[{"id":"consent","type":"choice","text":"Stimmen Sie der Teilnahme zu?","options":["Ich stimme der Teilnahme zu","Ich stimme nicht zu"],"rows":[],"lowest":null,"highest":null,"step":1.0,"required":true,"bin_width":1.0,"unit":"","swatch":null}],"truths":{"consent":{"answer":"Ich stimme der Teilnahme zu","frames":[]}},"fails_as":"no_consent","allowed_wrong":0,"retry":null,"task":null,"condition":null,"practice":false,"network":null,"player":{},"stimulus":null,"caption":"","viewing":null,"earlier":null},"training":{"kind":"page","part":"training","title":"Anleitung","html":"<p>Zählen Sie.</p>\n","questions":[],"truths":{},"fails_as":null,"allowed_wrong":0,"retry":null,"task":null,"condition":null,"practice":false,"network":null,"player":{},"stimulus":null,"caption":"","viewing":null,"earlier":null},"check":{"kind":"survey","part":"check","title":"Verstanden?","html":"","questions":[{"id":"sum","type":"number","text":"1 + 2?","options":[],"rows":[],"lowest":null,"highest":null,"step":1.0,"required":true,"bin_width":1.0,"unit":"","swatch":null}],"truths":{"sum":{"answer":"3","frames":[]}},"fails_as":"failed_comprehension","allowed_wrong":0,"retry":{"notice":"(again)","parts":["training"],"tries":2},"task":null,"condition":null,"practice":false,"network":null,"player":{},"stimulus":null,"caption":"","viewing":null,"earlier":null},"(again)":{"kind":"page","part":"(again)","title":"Bitte versuchen Sie es noch einmal","html":"<p>Nicht alle Ihre Antworten waren richtig. Sie sehen die Anleitung noch einmal und danach dieselben Fragen.</p>","questions":[],"truths":{},"fails_as":null,"allowed_wrong":0,"retry":null,"task":null,"condition":null,"practice":false,"network":null,"player":{},"stimulus":null,"caption":"","viewing":null,"earlier":null},"tasks/edges/player/one":{"kind":"task","part":"tasks","title":"Anzahl der Verbindungen","html":"","questions":[{"id":"edges","type":"balls","text":"Wie viele Verbindungen hat ein Netzwerk?","options":[],"rows":[],"lowest":0.0,"highest":null,"step":1.0,"required":true,"bin_width":1.0,"unit":"Verbindungen","swatch":null}],"truths":{"edges":{"answer":{"lowest":37,"counts":[1,0,1,1,0,1,0,1,0,1,0,8,3,2,1]},"frames":[36.0,51.0,48.0,48.0]}},"fails_as":null,"allowed_wrong":0,"retry":null,"task":"edges","condition":"player","practice":false,"network":"one","player":{"view":"animated","alpha":0.8,"seconds":0.5,"playing":true,"backwards":false,"first_frame":0,"tween":false,"edge_opacity":0.6,"arrowheads":true,"hulls":false,"colours":true,"labels":true,"layers":"side_by_side","highlight_nodes":[],"highlight_edges":[],"path":null,"reveal_probability":false,"locked":[],"hidden":["view","alpha","seconds","tween","edge_opacity","arrowheads","hulls","colours","labels","layers","search","highlight_nodes","highlight_edges","path"]},"stimulus":null,"caption":"Jedes Einzelbild ist ein mögliches Netzwerk.","viewing":{"least_seconds":0.0,"most_seconds":null,"first_frame":"seeded"},"earlier":null},"tasks/edges/player/two":{"kind":"task","part":"tasks","title":"Anzahl der Verbindungen","html":"","questions":[{"id":"edges","type":"balls","text":"Wie viele Verbindungen hat ein Netzwerk?","options":[],"rows":[],"lowest":0.0,"highest":null,"step":1.0,"required":true,"bin_width":1.0,"unit":"Verbindungen","swatch":null}],"truths":{"edges":{"answer":{"lowest":41,"counts":[7,1,0,1,0,1,1,0,1,0,1,1,2,2,1,1]},"frames":[41.0,41.0,52.0,56.0]}},"fails_as":null,"allowed_wrong":0,"retry":null,"task":"edges","condition":"player","practice":false,"network":"two","player":{"view":"animated","alpha":0.8,"seconds":0.5,"playing":true,"backwards":false,"first_frame":0,"tween":false,"edge_opacity":0.6,"arrowheads":true,"hulls":false,"colours":true,"labels":true,"layers":"side_by_side","highlight_nodes":[],"highlight_edges":[],"path":null,"reveal_probability":false,"locked":[],"hidden":["view","alpha","seconds","tween","edge_opacity","arrowheads","hulls","colours","labels","layers","search","highlight_nodes","highlight_edges","path"]},"stimulus":null,"caption":"Jedes Einzelbild ist ein mögliches Netzwerk.","viewing":{"least_seconds":0.0,"most_seconds":null,"first_frame":"seeded"},"earlier":null},"tasks/edges/own/two":{"kind":"task","part":"tasks","title":"Anzahl der Verbindungen","html":"","questions":[{"id":"edges","type":"balls","text":"Wie viele Verbindungen hat ein Netzwerk?","options":[],"rows":[],"lowest":0.0,"highest":null,"step":1.0,"required":true,"bin_width":1.0,"unit":"Verbindungen","swatch":null}],"truths":{"edges":{"answer":{"lowest":41,"counts":[7,1,0,1,0,1,1,0,1,0,1,1,2,2,1,1]},"frames":[41.0,41.0,52.0,56.0]}},"fails_as":null,"allowed_wrong":0,"retry":null,"task":"edges","condition":"own","practice":false,"network":"two","player":{"view":"page","alpha":0.8,"seconds":0.5,"playing":true,"backwards":false,"first_frame":0,"tween":false,"edge_opacity":0.6,"arrowheads":true,"hulls":false,"colours":true,"labels":true,"layers":"side_by_side","highlight_nodes":[],"highlight_edges":[],"path":null,"reveal_probability":false,"locked":[],"hidden":["backwards","step","scrub","reset","view","alpha","seconds","tween","edge_opacity","arrowheads","hulls","colours","labels","layers","zoom","search","highlight_nodes","highlight_edges","path"]},"stimulus":{"kind":"page","key":"own.18f01906461a9147ffd11075","media_type":"text/html","description":"Das Bild zu dieser Aufgabe","task":"edges"},"caption":"","viewing":{"least_seconds":0.0,"most_seconds":null,"first_frame":"seeded"},"earlier":null},"tasks/edges/own/one":{"kind":"task","part":"tasks","title":"Anzahl der Verbindungen","html":"","questions":[{"id":"edges","type":"balls","text":"Wie viele Verbindungen hat ein Netzwerk?","options":[],"rows":[],"lowest":0.0,"highest":null,"step":1.0,"required":true,"bin_width":1.0,"unit":"Verbindungen","swatch":null}],"truths":{"edges":{"answer":{"lowest":37,"counts":[1,0,1,1,0,1,0,1,0,1,0,8,3,2,1]},"frames":[36.0,51.0,48.0,48.0]}},"fails_as":null,"allowed_wrong":0,"retry":null,"task":"edges","condition":"own","practice":false,"network":"one","player":{"view":"page","alpha":0.8,"seconds":0.5,"playing":true,"backwards":false,"first_frame":0,"tween":false,"edge_opacity":0.6,"arrowheads":true,"hulls":false,"colours":true,"labels":true,"layers":"side_by_side","highlight_nodes":[],"highlight_edges":[],"path":null,"reveal_probability":false,"locked":[],"hidden":["backwards","step","scrub","reset","view","alpha","seconds","tween","edge_opacity","arrowheads","hulls","colours","labels","layers","zoom","search","highlight_nodes","highlight_edges","path"]},"stimulus":{"kind":"page","key":"own.18f01906461a9147ffd11075","media_type":"text/html","description":"Das Bild zu dieser Aufgabe","task":"edges"},"caption":"","viewing":{"least_seconds":0.0,"most_seconds":null,"first_frame":"seeded"},"earlier":null},"about":{"kind":"survey","part":"about","title":"Über Sie","html":"","questions":[{"id":"years","type":"number","text":"Jahre?","options":[],"rows":[],"lowest":null,"highest":null,"step":1.0,"required":true,"bin_width":1.0,"unit":"","swatch":null}],"truths":{},"fails_as":null,"allowed_wrong":0,"retry":null,"task":null,"condition":null,"practice":false,"network":null,"player":{},"stimulus":null,"caption":"","viewing":null,"earlier":null},"thanks":{"kind":"page","part":"thanks","title":"Danke","html":"<p>Danke.</p>\n","questions":[],"truths":{},"fails_as":null,"allowed_wrong":0,"retry":null,"task":null,"condition":null,"practice":false,"network":null,"player":{},"stimulus":null,"caption":"","viewing":null,"earlier":null}},"introductions":{},"only_if":{"thanks":{"survey":"about","question":"years","answers":[],"lowest":10.0,"highest":null}},"voice":{"language":"de","direction":"ltr","words":{"Do you agree to take part?":"Stimmen Sie der Teilnahme zu?","I agree to take part":"Ich stimme der Teilnahme zu","I do not agree":"Ich stimme nicht zu","Page {number} of {count}":"Seite {number} von {count}","Progress":"Fortschritt","Continue":"Weiter","Submit answer":"Antwort absenden","Saving…":"Wird gespeichert…","Practice":"Übung","How to read the picture":"So lesen Sie das Bild","How you did":"Ihr Ergebnis","This is your earlier answer. Change it if you wish.":"Dies ist Ihre frühere Antwort. Sie können sie ändern.","Please try again":"Bitte versuchen Sie es noch einmal","Not all your answers were right. You will see the instructions again, and then the same questions.":"Nicht alle Ihre Antworten waren richtig. Sie sehen die Anleitung noch einmal und danach dieselben Fragen.","Thank you":"Vielen Dank","You have finished the study, and all your answers are saved.":"Sie haben die Studie abgeschlossen, und alle Ihre Antworten sind gespeichert.","Thank you for looking":"Danke für Ihr Interesse","You chose not to take part.":"Sie haben sich gegen die Teilnahme entschieden.","If you came from Prolific, please return your submission there.":"Falls Sie von Prolific kommen, geben Sie Ihre Teilnahme bitte dort zurück („Return“).","Thank you for your time":"Danke für Ihre Zeit","Your answers show that this study is not a match for you.":"Ihre Antworten zeigen, dass diese Studie nicht zu Ihnen passt.","The study ends here":"Die Studie endet hier","Questions that check attention were not answered as asked.":"Fragen zur Aufmerksamkeit wurden nicht wie verlangt beantwortet.","The questions about the instructions were not answered rightly, and no try is left.":"Die Fragen zur Anleitung wurden nicht richtig beantwortet, und es ist kein Versuch mehr übrig.","This study is full":"Diese Studie ist voll","All its places are taken.":"Alle Plätze sind vergeben.","This study is not open yet":"Diese Studie ist noch nicht geöffnet","Please come back once the researcher has opened it.":"Bitte kommen Sie wieder, sobald die Studienleitung sie geöffnet hat.","This study has closed":"Diese Studie ist beendet","It takes no more participants.":"Sie nimmt keine weiteren Teilnehmenden auf.","This link is incomplete":"Dieser Link ist unvollständig","Please open the study from the site that invited you.":"Bitte öffnen Sie die Studie über die Website, die Sie eingeladen hat.","You have already started this study":"Sie haben diese Studie bereits begonnen","Go back to the browser in which you started, or ask the researcher for a link to resume here.":"Kehren Sie zu dem Browser zurück, in dem Sie begonnen haben, oder bitten Sie die Studienleitung um einen Link zum Fortsetzen.","This link has been used":"Dieser Link wurde bereits verwendet","A link to resume works once. Ask the researcher for a new one.":"Ein Link zum Fortsetzen gilt nur einmal. Bitten Sie die Studienleitung um einen neuen.","Your answers have been erased":"Ihre Antworten wurden gelöscht","Nothing that you entered in this study is kept.":"Nichts von dem, was Sie in dieser Studie eingegeben haben, wird aufbewahrt.","If you were asked for a code, it is:":"Falls Sie nach einem Code gefragt werden, lautet er:","Return to the site that invited you":"Zurück zur Website, die Sie eingeladen hat","Start the pilot again":"Pilotstudie neu starten","Before you start":"Bevor Sie beginnen","Please open this link on {devices}.":"Bitte öffnen Sie diesen Link auf {devices}.","{first} or {second}":"{first} oder {second}","a computer":"einem Computer","a tablet":"einem Tablet","a phone":"einem Smartphone","Please make the window larger.":"Bitte vergrößern Sie das Fenster.","Please turn your device.":"Bitte drehen Sie Ihr Gerät.","The study needs {needed} pixels, and this window has {actual}.":"Die Studie braucht {needed} Pixel, dieses Fenster hat {actual}.","Please let this site store data in your browser, then reload the page.":"Bitte erlauben Sie dieser Website, Daten in Ihrem Browser zu speichern, und laden Sie die Seite neu.","The study cannot be reached just now. Trying again…":"Die Studie ist gerade nicht erreichbar. Neuer Versuch…","Your answer is waiting to be saved. It is safe in this browser, and is sent as soon as the server can take it.":"Ihre Antwort ist noch nicht übertragen. Sie ist in diesem Browser gesichert und wird gesendet, sobald der Server sie annehmen kann.","You had answered that page already, and your first answer stands.":"Sie hatten diese Seite bereits beantwortet; Ihre erste Antwort gilt.","The study cannot go on here":"Die Studie kann hier nicht fortgesetzt werden","This browser has no place in the study. It may have been resumed in another.":"Dieser Browser hat keinen Platz in der Studie. Vielleicht wurde sie in einem anderen fortgesetzt.","This is not the page that you are on.":"Dies ist nicht Ihre aktuelle Seite.","Loading the picture…":"Das Bild wird geladen…","Waiting for the picture…":"Warten auf das Bild…","Please keep looking for {seconds} s more.":"Bitte schauen Sie noch {seconds} s lang hin.","The viewing time is over. Please give your answer.":"Die Betrachtungszeit ist um. Bitte geben Sie Ihre Antwort.","The picture has stopped working. You can still give your answer.":"Das Bild funktioniert nicht mehr. Sie können trotzdem antworten.","Try the picture again":"Bild erneut laden","The picture for this task":"Das Bild zu dieser Aufgabe","Each frame is one possible network.":"Jedes Einzelbild ist ein mögliches Netzwerk.","This picture sums up all the possible networks.":"Dieses Bild fasst alle möglichen Netzwerke zusammen.","Each frame is one possible network. A filled cell is a link.":"Jedes Einzelbild ist ein mögliches Netzwerk. Eine gefüllte Zelle ist eine Verbindung.","This picture sums up all the possible networks. Each cell is a link that may exist.":"Dieses Bild fasst alle möglichen Netzwerke zusammen. Jede Zelle ist eine mögliche Verbindung.","A shortest path is red, if there is one.":"Ein kürzester Pfad ist rot, sofern es einen gibt.","Links in question are red.":"Die gefragten Verbindungen sind rot.","Network player":"Netzwerk-Player","A network of {count} nodes. Space plays or pauses; arrows step.":"Ein Netzwerk aus {count} Knoten. Die Leertaste startet oder pausiert, die Pfeiltasten blättern.","Play":"Abspielen","Pause":"Pause","Space":"Leertaste","Home":"Pos1","Previous frame":"Vorheriges Einzelbild","Next frame":"Nächstes Einzelbild","Play backwards":"Rückwärts abspielen","Back to the start":"Zurück zum Anfang","Frame":"Einzelbild","Zoom in":"Vergrößern","Zoom out":"Verkleinern","Fit to view":"Einpassen","Anchoring α":"Verankerung α","At 0 each frame has its own best layout. At 1 nodes never move.":"Bei 0 hat jedes Einzelbild seine eigene beste Anordnung. Bei 1 bewegen sich die Knoten nie.","Frame time":"Bilddauer","How long each frame shows.":"Wie lange jedes Einzelbild zu sehen ist.","Colours":"Farben","Hulls":"Hüllen","Labels":"Beschriftungen","More":"Mehr","Edge opacity":"Deckkraft der Linien","Arrowheads":"Pfeilspitzen","Glide":"Gleiten","Layers":"Ebenen","Side by side":"Nebeneinander","Overlaid":"Überlagert","Chance of an edge:":"Wahrscheinlichkeit einer Verbindung:","Arcs go from row to column.":"Verbindungen führen von der Zeile zur Spalte.","In {share} of the frames":"In {share} der Einzelbilder","no path":"kein Pfad","1 hop":"1 Schritt","{hops} hops":"{hops} Schritte","(optional)":"(freiwillig)","of 100":"von 100","Please choose an answer.":"Bitte wählen Sie eine Antwort.","Please write an answer.":"Bitte schreiben Sie eine Antwort.","Please give a number.":"Bitte geben Sie eine Zahl an.","Please give a number from {min}.":"Bitte geben Sie eine Zahl ab {min} an.","Please give a number up to {max}.":"Bitte geben Sie eine Zahl bis {max} an.","Please give a number from {min} up to {max}.":"Bitte geben Sie eine Zahl von {min} bis {max} an.","You said {given}. The true answer is {truth}.":"Ihre Antwort: {given}. Die richtige Antwort: {truth}.","How sure are you of this answer?":"Wie sicher sind Sie sich bei dieser Antwort?","Not at all":"Gar nicht","Slightly":"Wenig","Fairly":"Ziemlich","Very":"Sehr","Certain":"Völlig","Give the lowest and the highest value that you expect.":"Geben Sie den niedrigsten und den höchsten Wert an, den Sie erwarten.","Round them to a multiple of {width}.":"Runden Sie auf ein Vielfaches von {width}.","Halves go up.":"Genau in der Mitte wird aufgerundet.","Then place 20 balls, each for 5 networks in 100: click, drag, type a number, or use the arrow keys.":"Verteilen Sie dann 20 Kugeln, jede für 5 von 100 Netzwerken: klicken, ziehen, eine Zahl tippen oder die Pfeiltasten nutzen.","Lowest":"Minimum","Highest":"Maximum","Balls left: {count}":"Kugeln übrig: {count}","All 20 placed":"Alle 20 verteilt","Balls at {value}":"Kugeln bei {value}","{count} at {value}":"{count} bei {value}","Add a ball":"Eine Kugel hinzufügen","Take a ball away":"Eine Kugel wegnehmen","Clear":"Leeren","First give the lowest and the highest value.":"Geben Sie zuerst den niedrigsten und den höchsten Wert an.","Please use whole numbers.":"Bitte verwenden Sie ganze Zahlen.","Please use multiples of {width}.":"Bitte verwenden Sie Vielfache von {width}.","Values start at {min}.":"Die Werte beginnen bei {min}.","Values run from {min} to {max}.":"Die Werte reichen von {min} bis {max}.","The lowest value must not be above the highest.":"Der niedrigste Wert darf nicht über dem höchsten liegen.","The two may be at most {most} apart.":"Die beiden dürfen höchstens {most} auseinanderliegen.","Please place all 20 balls: {count} to go.":"Bitte verteilen Sie alle 20 Kugeln. Noch übrig: {count}.","Your answer":"Ihre Antwort","The true answer":"Die richtige Antwort","Your balls: {given}. The true balls: {truth}.":"Ihre Kugeln: {given}. Die richtigen Kugeln: {truth}.","node {name}":"Knoten {name}","from {a} to {b}":"von {a} zu {b}","between {a} and {b}":"zwischen {a} und {b}","A path follows the links'' direction.":"Ein Pfad folgt der Richtung der Verbindungen.","Count the arrows in and the arrows out.":"Zählen Sie die eingehenden und die ausgehenden Pfeile.","links":"Verbindungen","nodes":"Knoten","parts":"Teile","communities":"Gemeinschaften","Number of links":"Anzahl der Verbindungen","How many links does a network have?":"Wie viele Verbindungen hat ein Netzwerk?","Density":"Dichte","What percentage of all the links that could exist does a network have?":"Wie viel Prozent aller möglichen Verbindungen hat ein Netzwerk?","Isolated nodes":"Isolierte Knoten","How many nodes in a network have no link at all?":"Wie viele Knoten eines Netzwerks haben gar keine Verbindung?","Separate parts":"Getrennte Teile","Into how many unconnected parts does a network fall? A node with no link counts as a part.":"In wie viele unverbundene Teile zerfällt ein Netzwerk? Ein Knoten ohne Verbindung zählt als ein Teil.","Number of communities":"Anzahl der Gemeinschaften","How many communities does a network have? A node on its own counts as a community.":"Wie viele Gemeinschaften hat ein Netzwerk? Ein einzelner Knoten zählt als Gemeinschaft.","How many communities of two or more nodes does a network have? Do not count nodes on their own.":"Wie viele Gemeinschaften aus zwei oder mehr Knoten hat ein Netzwerk? Einzelne Knoten zählen nicht mit.","Mutual links":"Gegenseitige Verbindungen","What percentage of a network''s links have a link back?":"Wie viel Prozent der Verbindungen eines Netzwerks werden erwidert?","Clustering":"Clusterbildung","For the average node, what percentage of the possible links among its neighbours exist?":"Wie viel Prozent der möglichen Verbindungen zwischen den Nachbarn eines Knotens bestehen im Durchschnitt?","Links of {a}":"Verbindungen von {a}","How many links does {a} have in all?{both_ways}":"Wie viele Verbindungen hat {a} insgesamt?{both_ways}","Links into {a}":"Verbindungen zu {a}","How many links lead into {a}?":"Wie viele Verbindungen führen zu {a} hin?","Links out of {a}":"Von {a} ausgehende Verbindungen","How many links lead out of {a}?":"Wie viele Verbindungen gehen von {a} aus?","Shortest path":"Kürzester Pfad","Where there is a path {pair}, how many links long is the shortest?{arrows}":"Wenn es einen Pfad {pair} gibt: Wie viele Verbindungen ist der kürzeste lang?{arrows}","In how many of 100 networks is there no path {pair}?":"In wie vielen von 100 Netzwerken gibt es keinen Pfad {pair}?","How often is it true?":"Wie oft trifft es zu?","In how many of 100 networks would you expect this?":"In wie vielen von 100 Netzwerken würden Sie dies erwarten?","Which is likelier?":"Was ist wahrscheinlicher?","Which is true in more networks?":"Was trifft in mehr Netzwerken zu?","In how many of 100 networks?":"In wie vielen von 100 Netzwerken?","There is a link {pair}.":"Es gibt eine Verbindung {pair}.","{a} and {b} are in the same community.":"{a} und {b} sind in derselben Gemeinschaft.","{a} has no link at all.":"{a} hat gar keine Verbindung.","{a} is in the {colour} community.":"{a} ist in der Gemeinschaft mit der Farbe {colour}.","blue":"Blau","orange":"Orange","green":"Grün","pink":"Rosa","sky blue":"Himmelblau","vermilion":"Zinnoberrot","yellow":"Gelb","violet":"Violett","olive":"Oliv","wine":"Weinrot","mint":"Mintgrün","brown":"Braun"}},"frames":{"one":4,"two":4},"screen":{"least_width":700,"least_height":500,"devices":["desktop","tablet"]},"recruitment":{"quota":null,"idle_minutes":30.0,"id_parameter":"PROLIFIC_PID","require_id":false,"keep_parameters":["STUDY_ID","SESSION_ID"],"checks_to_fail":2,"endings":{},"bonus":null},"endings":{},"repeats":{},"published":{},"analysis":{"hypothesis":"","outcome":"error","tasks":[],"covers":"these_tasks","contrasts":[],"unfinished":false,"exclusions":{"least_task_seconds":null,"most_hidden_seconds":null,"most_failed_checks":null}},"primary_emd":"emd","report_note":"","refusals":[],"warnings":["The standard German wording is machine-translated. Have a native speaker check it in Preview before you recruit."]}');
CREATE INDEX participants_by_status ON participants (status, study_id);
CREATE INDEX ix_uploads_owner ON uploads (owner);
COMMIT;
