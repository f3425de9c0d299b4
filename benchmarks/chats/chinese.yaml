# Invented, and both written and labelled by a language model.
language: chinese
sessions:
  70:
    - user a1: 我在成都一家医院做药剂师，每天骑自行车上班。
    - assistant: 骑车上班很健康。有什么可以帮你的吗？
    - user a2: 最近总是失眠，半夜两三点就醒了
    - assistant a3: 建议每天固定时间起床，睡前一小时不看手机，下午以后不喝茶和咖啡。如果醒来二十分钟还睡不着，就起来到别的房间看看书，困了再回到床上。持续一个月以上的话，最好去看睡眠门诊。
    - user: 好的
    - assistant: 祝你好梦！
  35:
    - user b1: 我对花生过敏，而且不太能吃辣。晚饭做什么好？
    - assistant b2: 可以做番茄炖牛腩。牛腩先焯水，再和炒软的番茄、姜片一起小火炖一个半小时，最后放土豆。配米饭或者面条都很好。
    - user b3: 订单A77120的砂锅到货就裂了
    - assistant: 请拍照后申请退货，运费应由商家承担。
    - user b4: 订单A77210的菜刀没问题
    - assistant: 你家里一共几口人？
    - user b5: 五口
  9:
    - user c1: 女儿朵朵下个月要参加钢琴比赛，她特别紧张
    - assistant c2: 可以先在家里给亲戚办一场小型演奏会，让她习惯观众。上台前做几次深呼吸，多夸她的努力，少谈名次。
    - user c3: 以前周末喜欢打羽毛球，现在改成爬山了
    - assistant c4: 青城后山很适合，记得带登山杖，下山时保护膝盖。
    - user c5: 春节打算带父母去云南旅游
    - assistant c6: 推荐西双版纳，冬天暖和，海拔也低，适合老人。
questions:
  - [user, "我在哪里上班？", a1]
  - [user, "我对什么过敏？", b1]
  - [user, "我女儿叫什么名字？", c1]
  - [user, "春节有什么计划", c5]
  - [changed, "我周末喜欢做什么运动？", c3]
  - [assistant, "失眠有什么建议？", a3]
  - [assistant, "牛腩要炖多久？", b2]
  - [assistant, "你推荐老人去哪里？", c6]
  - [identifier, "A77120", b3]
  - [short, "我家有几口人？", b5]
unrelated:
  - "黑洞是怎么形成的？"
  - "谁写了红楼梦？"
